// The players on this device: switching between them, starting a new one, and forgetting one.

import { illustration } from "../parts/art.js";
import { codeForm } from "../parts/code-form.js";
import { hasFeature } from "../state/boot.js";
import { forget, playAs, startNewPlayer } from "../state/devices.js";
import { knownPlayer, knownPlayers, playerLabel } from "../state/known-players.js";
import { checkPlayers, playerId } from "../state/player.js";
import { navigate } from "../state/router.js";
import { askToConfirm } from "../ui/dialog.js";
import { boxedName, buttons, disclosure, hint } from "../ui/elements.js";
import { focusAfterDrawing } from "../ui/focus.js";
import { announce } from "../ui/messages.js";
import { html } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { isolated, t } from "../ui/words.js";
import { formPage } from "./form-screen.js";

/** @import { KnownPlayer } from "../state/known-players.js" */

/** @type {(signal: AbortSignal) => import("../state/router.js").Screen} */
export function playersScreen(signal) {
  const enterCode = codeForm(signal);
  const starting = new Task(async () => {
    await startNewPlayer();
    // Not by the signal, since the switch has started this screen anew.
    if (location.hash === "#/players") navigate("./");
  }, signal);
  checkPlayers();

  return () =>
    formPage(
      { title: t("players"), text: t("players-detail"), picture: illustration("player") },
      html(
        "div",
        { class: "card carry" },
        html(
          "ul",
          { class: "known-players" },
          knownPlayers().map((player) => row(player, signal)),
        ),
        starting.problemLine(),
        hasFeature("guests") && buttons(starting.button(t("players-new"), { class: "primary" })),
        disclosure(t("players-bring"), enterCode(t("code-from-player"))),
        hint(t("players-caution")),
      ),
    );
}

/** @type {(player: KnownPlayer, signal: AbortSignal) => void} */
function askToForget(player, signal) {
  const name = isolated(playerLabel(player));
  const question = () =>
    knownPlayer(player.id) && {
      question: t("confirm-forget", { name }),
      detail: t("confirm-forget-detail"),
      yes: t("confirm-forget-yes"),
      no: t("confirm-forget-no"),
    };

  function onYes() {
    forget(player);
    announce(t("players-forgotten", { name }));
    focusAfterDrawing("h1");
  }

  askToConfirm(question, onYes, signal);
}

/** @type {(player: KnownPlayer, signal: AbortSignal) => import("../ui/render.js").Description} */
function row(player, signal) {
  const { id, alias, isRefused } = player;
  const [name, isPlaying] = [playerLabel(player), id === playerId()];

  function play() {
    playAs(id);
    navigate("./");
  }

  return html(
    "li",
    { key: id, class: isPlaying && "playing" },
    html(
      "span",
      { class: "row-text" },
      html("b", {}, boxedName(name)),
      player.name && html("small", { translate: "no" }, alias),
      isPlaying && html("small", {}, t("players-playing")),
      isRefused && html("small", {}, t("players-refused")),
    ),
    buttons(
      !isPlaying &&
        !isRefused &&
        html(
          "button",
          { "aria-label": t("players-switch-to", { name }), onclick: play },
          t("players-switch"),
        ),
      html(
        "button",
        {
          "aria-label": t("players-forget-named", { name }),
          onclick: () => askToForget(player, signal),
        },
        t("players-forget"),
      ),
    ),
  );
}
