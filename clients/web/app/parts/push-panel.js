// Where a player turns notices on and off. It is left out where there can be none.

import { NoughtsError } from "../../public/client/noughts.js";
import {
  declinePush,
  hasChosenPush,
  lookForPush,
  pushState,
  turnOffPush,
  turnOnPush,
} from "../state/push.js";
import { canRemember } from "../state/storage.js";
import { buttons } from "../ui/elements.js";
import { explain } from "../ui/failures.js";
import { focusAfterDrawing } from "../ui/focus.js";
import { html } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { sentences, t } from "../ui/words.js";

/** @import { Child } from "../ui/render.js" */

/** @type {Record<import("../state/push.js").PushState, string>} Ids of messages. */
const WORDS = {
  off: "notices-off",
  on: "notices-on",
  blocked: "notices-blocked",
  "needs-home-screen": "notices-need-home-screen",
};

/**
 * The lasting way to choose.
 * @param {AbortSignal} signal
 */
export function pushSetting(signal) {
  const toggle = toggleTask(signal);
  lookForPush();
  return () => {
    const state = pushState();
    const label = state === "on" ? t("notices-turn-off") : state === "off" && t("notices-turn-on");
    const words = state && t(state === "on" ? "notices-on-here" : WORDS[state]);
    return words && panel(words, toggle, [label && toggle.button(label)]);
  };
}

/**
 * Left out until `offer` is called, and for good once the player has answered it anywhere.
 * @param {AbortSignal} signal
 */
export function pushOffer(signal) {
  const toggle = toggleTask(signal);
  /** @type {"unoffered" | "offered" | "shown" | "closed"} */
  let stage = "unoffered";

  function close() {
    stage = "closed";
    if (!hasChosenPush()) declinePush();
  }

  return {
    offer() {
      if (stage !== "unoffered" || hasChosenPush() || !canRemember()) return;
      stage = "offered";
      lookForPush();
    },
    panel() {
      const state = pushState();
      // Whoever blocked notices earlier has answered already.
      if (stage === "offered" && state && state !== "blocked") stage = "shown";
      if (stage !== "shown" || !state) return undefined;
      return panel(t(WORDS[state]), toggle, [
        state === "off" && toggle.button(t("notices-turn-on")),
        html(
          "button",
          { class: "quiet", onclick: close },
          t(state === "off" ? "no-thanks" : "got-it"),
        ),
      ]);
    },
  };
}

/** @param {AbortSignal} signal */
function toggleTask(signal) {
  const task = new Task(async () => {
    const wasOn = pushState() === "on";
    try {
      await (wasOn ? turnOffPush() : turnOnPush());
      focusAfterDrawing(".push-panel:not(:focus-within) [role=status]");
    } catch (error) {
      if (error instanceof NoughtsError)
        task.problem = sentences(t("notices-not-on"), explain(error));
      else task.problem = t(wasOn ? "notices-still-on" : "notices-failed");
    }
  }, signal);
  return task;
}

/** @type {(words: string, toggle: Task, answers: Child[]) => Child} */
const panel = (words, toggle, answers) =>
  html(
    "section",
    { class: "note push-panel", "aria-label": t("notices") },
    html("p", { role: "status", tabindex: -1 }, words),
    toggle.problemLine(),
    buttons(answers),
  );
