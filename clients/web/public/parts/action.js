// A button that calls the server, and the line under it that says what went wrong.

import { html, setText, whileBusy } from "../app/dom.js";
import { explain } from "../app/failures.js";

/**
 * @param {string} label
 * @param {() => Promise<unknown>} act Is not started again while it runs.
 * @param {AbortSignal} signal
 * @param {string} [look] The button's class.
 */
export function action(label, act, signal, look) {
  const problem = html("p", { class: "problem", role: "alert" });
  const button = html("button", { class: look, onclick }, label);

  /** @param {Event} event */
  function onclick(event) {
    // Enter in a form's field clicks its button, and nothing is to be submitted.
    event.preventDefault();
    whileBusy(button, async () => {
      setText(problem);
      await act().catch((error) => signal.aborted || setText(problem, explain(error)));
    });
  }

  return { button, problem };
}
