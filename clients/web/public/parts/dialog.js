// Modal dialogs. The browser traps the focus, closes on Escape and puts the focus back.

import { html } from "../app/dom.js";
import { allowTimeToRead } from "./reading-time.js";

/**
 * @param {string} title
 * @param {HTMLElement[]} content
 * @param {AbortSignal} signal Closes it.
 */
export function openDialog(title, content, signal) {
  const dialog = html(
    "dialog",
    { class: "card", "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    html("h2", { id: "dialog-title" }, title),
    ...content,
  );
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something that cannot be undone. The safe answer has the focus.
 * @param {{ question: string, detail: string, yes: string, no: string }} words
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
export function askToConfirm({ question, detail, yes, no }, signal) {
  const answers = html(
    "div",
    { class: "buttons" },
    html("button", { autofocus: true, onclick: () => dialog.close() }, no),
    html("button", { class: "danger", onclick: () => dialog.close("yes") }, yes),
  );
  const dialog = openDialog(
    question,
    [html("p", { id: "dialog-detail" }, detail), allowTimeToRead(answers)],
    signal,
  );
  dialog.setAttribute("aria-describedby", "dialog-detail");
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}
