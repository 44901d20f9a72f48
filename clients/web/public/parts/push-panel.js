// Where a player turns notices on and off. It stays hidden where there can be none.

import { html, setText, whileBusy } from "../app/dom.js";
import { declinePush, hasChosenPush, onPushState, turnOffPush, turnOnPush } from "../app/push.js";
import { canRemember } from "../app/storage.js";
import { NoughtsError } from "../client/noughts.js";

/** @import { PushState } from "../app/push.js" */

/** @type {Record<PushState, string>} */
const WORDS = {
  off: "Get a notice when it is your turn, even with this page closed.",
  on: "Notices are on for this device. You can turn them off under Games.",
  blocked:
    "This browser blocks notices from Noughts. To get them, allow notifications in its settings for this site.",
  "needs-home-screen":
    "To get a notice when it is your turn, choose Add to Home Screen in the browser’s Share menu. You are a new player in that app until you enter a code there, which you get here under Your player.",
};

/**
 * The lasting way to choose.
 * @param {AbortSignal} signal
 */
export function pushSetting(signal) {
  const { element, show } = panel({
    ...WORDS,
    on: "Notices are on for this device. They pause while another player uses it.",
  });
  onPushState((state) => show(state, true), signal);
  return element;
}

/**
 * Hidden until `offer` is called, and for good once the player has answered it anywhere.
 * @type {(onFocusLost: () => void, signal: AbortSignal) => { element: HTMLElement, offer: () => void }}
 */
export function pushOffer(onFocusLost, signal) {
  const dismiss = html("button", { class: "quiet", onclick: close });
  const { element, show } = panel(WORDS, dismiss);
  let isOffered = false;
  let isClosed = false;
  /** @type {PushState | undefined} */
  let shown;

  function close() {
    isClosed = element.hidden = true;
    if (!hasChosenPush()) declinePush();
    onFocusLost();
  }

  function offer() {
    if (isOffered || hasChosenPush() || !canRemember()) return;
    isOffered = true;
    onPushState((state) => {
      // Whoever blocked notices earlier has answered already.
      if (isClosed || (!shown && state === "blocked")) return;
      shown = state;
      setText(dismiss, state === "off" ? "No thanks" : "Got it");
      show(state, false);
    }, signal);
  }

  return { element, offer };
}

/**
 * @param {Record<PushState, string>} words
 * @param {HTMLElement} [dismiss]
 */
function panel(words, dismiss) {
  const text = html("p", { role: "status", tabindex: -1 });
  const problem = html("p", { class: "problem", role: "alert" });
  const toggle = html("button", { onclick: () => whileBusy(toggle, choose) });
  const buttons = html("div", { class: "buttons" }, toggle, dismiss);
  const attributes = { class: "note push-panel", hidden: true, "aria-label": "Notices" };
  const element = html("section", attributes, text, problem, buttons);
  let isOn = false;

  async function choose() {
    setText(problem);
    const failure = isOn
      ? "Notices could not be turned off. Try again."
      : "This browser could not set up notices. It may be offline, in a private window, or have its push service turned off.";
    try {
      await (isOn ? turnOffPush() : turnOnPush());
    } catch (error) {
      const said = error instanceof NoughtsError && `Notices are not on. ${error.message}`;
      setText(problem, said || failure);
    }
  }

  /** @type {(state: PushState, canTurnOff: boolean) => void} */
  function show(state, canTurnOff) {
    const hadFocus = toggle === document.activeElement;
    isOn = state === "on";
    element.hidden = false;
    setText(text, words[state]);
    setText(toggle, isOn ? "Turn off notices" : "Turn on notices");
    toggle.hidden = !(state === "off" || (isOn && canTurnOff));
    buttons.hidden = toggle.hidden && !dismiss;
    if (hadFocus && toggle.hidden) text.focus();
  }

  return { element, show };
}
