// Messages that belong to no one screen.

import { byId, fill, html, setText } from "./dom.js";
import { countdown } from "./durations.js";

const TOAST_TIME = 6_000;
/** A connection that is back by then is not worth a word. */
const RECONNECTING_GRACE = 700;

const reconnecting = html("p", { class: "pill reconnecting" });
let toastTimer = 0;
let reconnectingTimer = 0;

/**
 * Says something to screen readers only. Lines are added, so that quick ones are all read.
 * @param {string} text
 */
export function announce(text) {
  const log = byId("announcements");
  log.append(html("p", {}, text));
  if (log.childElementCount > 8) log.firstElementChild?.remove();
}

/** @type {(text: string, options?: { isCalm?: boolean }) => void} */
export function toast(text, { isCalm = false } = {}) {
  fill(byId("toast"), html("p", { class: isCalm ? "pill calm" : "pill toast" }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), TOAST_TIME);
}

/**
 * Stays at the top of the page until it is dismissed.
 * @param {string} text
 */
export function warn(text) {
  if (byId("warnings").textContent?.includes(text)) return;
  const dismiss = html("button", { class: "quiet", onclick: () => warning.remove() }, "Got it");
  const warning = html("div", { class: "note warning" }, html("p", {}, text), dismiss);
  byId("warnings").append(warning);
}

/** @param {string} text Of a warning that no longer holds. */
export function unwarn(text) {
  [...byId("warnings").children].find((warning) => warning.textContent?.includes(text))?.remove();
}

/** Whether the page says that it is reconnecting, and so may be showing deadlines that have moved. */
export const isCutOff = () => reconnecting.isConnected;

/** @param {boolean} isReconnecting */
export function showReconnecting(isReconnecting) {
  clearTimeout(reconnectingTimer);
  if (!isReconnecting) return fill(byId("connection"));
  setText(reconnecting, "Reconnecting…");
  reconnectingTimer = setTimeout(() => fill(byId("connection"), reconnecting), RECONNECTING_GRACE);
}

/**
 * It does not count down, since a screen reader would read out every second.
 * @param {number} milliseconds
 */
export function showWait(milliseconds) {
  setText(
    reconnecting,
    `The server asks for a pause. Trying again within ${countdown(milliseconds)}…`,
  );
}
