// A form that seats the visitor, whatever its fields are.

import { html, setText, whileBusy } from "../app/dom.js";
import { explain, reasonOf } from "../app/failures.js";
import { asPlayer } from "../app/player.js";
import { newRequestId } from "../client/noughts.js";

/**
 * @typedef {object} Fields
 * @property {HTMLElement} element
 * @property {() => string | undefined} [check] Says what is wrong, and puts the focus there.
 */

/**
 * @param {Fields[]} fields
 * @param {string} action The words on the button.
 * @param {(requestId: string) => Promise<void>} takeSeat Called once the visitor is a player.
 */
export function seatForm(fields, action, takeSeat) {
  const problem = html("p", { id: "form-problem", class: "problem", role: "alert" });
  const button = html("button", { class: "primary" }, action);
  // Sending the same form again after a failure must not make a second room.
  let requestId = newRequestId();

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    whileBusy(button, send);
  }

  async function send() {
    setText(problem, fields.map(({ check }) => check?.()).find(Boolean));
    if (problem.textContent) return;
    try {
      await asPlayer(() => takeSeat(requestId));
    } catch (error) {
      setText(problem, explain(error));
      const name = form.querySelector("input[type=text]");
      if (reasonOf(error) === "INVALID_NAME" && name instanceof HTMLElement) name.focus();
    }
  }

  const oninput = () => (requestId = newRequestId());
  const form = html(
    "form",
    { class: "card seat-form", novalidate: true, onsubmit, oninput },
    ...fields.map(({ element }) => element),
    problem,
    button,
  );
  return form;
}
