// Messages that belong to no one screen: announcements, toasts, warnings and the connection's state.

import { html, redraw, redrawIn } from "./render.js";
import { t } from "./words.js";

const TOAST_TIME = 6_000;
/** A connection that is back by then, or an answer that has come, is not worth a word. */
const GRACE = 700;
const ANNOUNCEMENTS_KEPT = 8;

/** @type {{ text: string, isCalm: boolean, time: number } | undefined} */
let latestToast;
/** @type {Map<string, { untilNavigation?: boolean }>} By the id of its message. */
const warnings = new Map();
/** @type {{ since: number, wait?: number } | undefined} */
let reconnecting;
/** @type {Set<{ since: number }>} */
const awaitedAnswers = new Set();

/**
 * Says something to screen readers only. Lines are added, so that quick ones are all read.
 * @param {string} text
 */
export function announce(text) {
  const log = document.getElementById("announcements");
  log?.append(Object.assign(document.createElement("p"), { textContent: text }));
  if (log && log.childElementCount > ANNOUNCEMENTS_KEPT) log.firstElementChild?.remove();
}

/**
 * Is announced as it appears, and not at every tick of a countdown in it.
 * @type {(topic: string, text: string | false | undefined) => import("./render.js").Child}
 */
export const announcement = (topic, text) =>
  html("span", { hidden: true }, text && html("i", { key: topic, oncreate: () => announce(text) }));

/** @type {(text: string, options?: { isCalm?: boolean }) => void} */
export function toast(text, { isCalm = false } = {}) {
  latestToast = { text, isCalm, time: performance.now() };
  redraw();
}

/**
 * @param {string} id Of a message that stays on the page until it is dismissed.
 * @param {{ untilNavigation?: boolean }} [options]
 */
export function warn(id, options = {}) {
  warnings.set(id, options);
  redraw();
}

export function dropPassingWarnings() {
  for (const [id, { untilNavigation }] of warnings) if (untilNavigation) unwarn(id);
}

/** @param {string} id Of a warning that no longer holds. */
export function unwarn(id) {
  if (warnings.delete(id)) redraw();
}

/** @param {boolean} isReconnecting */
export function noteReconnecting(isReconnecting) {
  reconnecting = isReconnecting ? { since: performance.now() } : undefined;
  redraw();
}

/** @param {number} milliseconds For which the server has asked the app to wait. */
export function noteWait(milliseconds) {
  if (reconnecting) reconnecting.wait = milliseconds;
  redraw();
}

/**
 * Says that the app is waiting for the server, if `answer` is slow.
 * @template T
 * @param {Promise<T>} answer
 */
export function awaiting(answer) {
  const entry = { since: performance.now() };
  awaitedAnswers.add(entry);
  redraw();
  return answer.finally(() => {
    awaitedAnswers.delete(entry);
    redraw();
  });
}

/**
 * Whether something has lasted for a while. If not yet, the page is drawn again when it has.
 * @type {(since: number | undefined, milliseconds?: number) => boolean}
 */
export function hasLasted(since = Infinity, milliseconds = GRACE) {
  const left = since + milliseconds - performance.now();
  if (left > 0) redrawIn(left);
  return left <= 0;
}

/** Whether the page says that it is reconnecting, and so may be showing deadlines that have moved. */
export const isCutOff = () => hasLasted(reconnecting?.since);

export const warningList = () =>
  html(
    "div",
    { id: "warnings", class: "warnings", role: "status" },
    [...warnings.keys()].map((id) =>
      html(
        "div",
        { key: id, class: "note warning" },
        html("p", {}, t(id)),
        html("button", { class: "quiet", onclick: () => unwarn(id) }, t("got-it")),
      ),
    ),
  );

/** They float over the masthead and take no press, so they move and hide nothing that matters. */
export function floatingMessages() {
  const connection = connectionInWords();
  const shown = latestToast && !hasLasted(latestToast.time, TOAST_TIME) && latestToast;
  const look = shown && shown.isCalm ? "pill calm" : "pill toast";
  return html(
    "div",
    { class: "floating" },
    html(
      "div",
      { id: "connection", role: "status" },
      connection && html("p", { class: "pill waiting" }, connection),
    ),
    html(
      "div",
      { id: "toast", role: "alert" },
      shown && html("p", { key: shown.time, class: look }, shown.text),
    ),
  );
}

function connectionInWords() {
  const [oldest] = awaitedAnswers;
  if (!isCutOff()) return hasLasted(oldest?.since) && t("connection-waiting");
  // It does not count down, since a screen reader would read out every second.
  const seconds = Math.ceil((reconnecting?.wait ?? 0) / 1000);
  return seconds ? t("connection-paused", { seconds }) : t("connection-lost");
}
