// Work that a press starts and that waits for the server: whether it is running, and what went wrong.

import { explain } from "./failures.js";
import { awaiting } from "./messages.js";
import { html, redraw } from "./render.js";

export class Task {
  isBusy = false;
  /** Why the last try failed, for the player to read. */
  problem = "";
  #job;
  #signal;

  /**
   * @param {() => Promise<unknown>} job Is not started again while it runs.
   * @param {AbortSignal} signal After it, a failure is nobody's concern.
   */
  constructor(job, signal) {
    this.#job = job;
    this.#signal = signal;
  }

  run = async () => {
    if (this.isBusy) return;
    [this.isBusy, this.problem] = [true, ""];
    try {
      await awaiting(this.#job());
    } catch (error) {
      if (!this.#signal.aborted) this.problem = explain(error);
    }
    this.isBusy = false;
    redraw();
  };

  /**
   * It is never `disabled`, which would take the focus from it.
   * @type {(label: string, attributes?: import("./render.js").Attributes) => import("./render.js").Description}
   */
  button(label, attributes = {}) {
    const onclick = (/** @type {Event} */ event) => {
      // Enter in a form's field clicks its button, and nothing is to be submitted.
      event.preventDefault();
      this.run();
    };
    const busy = this.isBusy && "true";
    return html(
      "button",
      { onclick, "aria-disabled": busy, "aria-busy": busy, ...attributes },
      label,
    );
  }

  problemLine() {
    return html("p", { class: "problem", role: "alert" }, this.problem);
  }
}
