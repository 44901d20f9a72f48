// The one modal dialog. The browser traps the focus, closes on Escape and puts the focus back.

import { afterDrawing, html, redraw } from "./render.js";
import { t } from "./words.js";

/** @import { Child } from "./render.js" */

/**
 * @typedef {{ title: string, content: Child[], look?: string }} DialogView
 * @typedef {{ question: string, detail: string, yes: string, no: string }} Confirmation
 */

/** @type {{ key: number, view: () => DialogView | undefined, closing: AbortController } | undefined} */
let current;
let count = 0;

/**
 * @param {(closed: AbortSignal) => () => DialogView | undefined} start Gives the dialog's view. The
 *   dialog closes as soon as that gives nothing.
 * @param {AbortSignal} signal Closes it.
 */
export function openDialog(start, signal) {
  closeDialog();
  const closing = new AbortController();
  signal.addEventListener("abort", closeDialog, { signal: closing.signal });
  current = { key: ++count, view: start(closing.signal), closing };
  redraw();
}

export function closeDialog() {
  current?.closing.abort();
  current = undefined;
  redraw();
}

export function dialog() {
  const [shown, view] = [current, current?.view()];
  const close = () => current === shown && closeDialog();
  if (!shown || !view) return void (shown && afterDrawing(close));
  return html(
    "dialog",
    {
      key: shown.key,
      class: `card ${view.look ?? ""}`,
      "aria-labelledby": "dialog-title",
      "aria-describedby": view.look === "confirmation" && "dialog-detail",
      oncreate: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
      onclose: close,
    },
    html("h2", { id: "dialog-title" }, view.title),
    view.content,
  );
}

export const closeButton = () =>
  html("button", { key: "close", class: "quiet corner", onclick: closeDialog }, t("close"));

/**
 * Asks before something that cannot be undone. The safe answer has the focus.
 * @param {() => Confirmation | undefined} words Gives nothing once the question makes no more sense.
 * @param {() => unknown} onYes
 * @param {AbortSignal} signal
 */
export function askToConfirm(words, onYes, signal) {
  function agree() {
    closeDialog();
    onYes();
  }

  function view() {
    const { question, detail, yes, no } = words() ?? {};
    const answers = html(
      "div",
      { class: "buttons" },
      html("button", { autofocus: true, onclick: closeDialog }, no),
      html("button", { class: "danger", onclick: agree }, yes),
    );
    const content = [html("p", { id: "dialog-detail" }, detail), answers];
    return question ? { title: question, content, look: "confirmation" } : undefined;
  }

  openDialog(() => view, signal);
}
