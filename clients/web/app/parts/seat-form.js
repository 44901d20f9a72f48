// A form that seats the visitor, whatever its fields are.

import { newRequestId, NoughtsError } from "../../public/client/noughts.js";
import { loadDraft, saveDraft } from "../state/drafts.js";
import { asPlayer } from "../state/player.js";
import { explain } from "../ui/failures.js";
import { afterDrawing, html } from "../ui/render.js";
import { Task } from "../ui/task.js";

/** @import { Attributes, Child } from "../ui/render.js" */

/**
 * @typedef {Record<string, string | boolean | undefined>} Entries What has been entered, by the name of its field.
 * @typedef {{ field: string, message: string }} Fault
 * @typedef {{ view(): Child, findFault?(): Fault | undefined }} Fields
 */

export class SeatForm {
  /** @type {Entries} */
  entries;
  /** @type {Fault | undefined} */
  #fault;
  /** @type {Fields[]} */
  #fields = [];
  /** Sending the same form again after a failure must not make a second room. */
  #requestId = newRequestId();
  #name;
  #sending;

  /**
   * @param {string} name Under which the entries are kept until the form has been sent.
   * @param {(requestId: string) => Promise<void>} takeSeat Called once the visitor is a player.
   * @param {AbortSignal} signal
   */
  constructor(name, takeSeat, signal) {
    this.#name = name;
    this.entries = loadDraft(name);
    this.#sending = new Task(async () => {
      this.#showFault(this.#fields.map((fields) => fields.findFault?.()).find(Boolean));
      if (this.#fault) return;
      await asPlayer(() => takeSeat(this.#requestId)).catch((error) => {
        if (!(error instanceof NoughtsError) || error.reason !== "INVALID_NAME") throw error;
        this.#showFault({ field: error.metadata.field ?? "name", message: explain(error) });
      });
    }, signal);
  }

  /** @param {Entries} changes */
  enter(changes) {
    this.entries = { ...this.entries, ...changes };
    [this.#fault, this.#sending.problem, this.#requestId] = [undefined, "", newRequestId()];
    saveDraft(this.#name, this.entries);
  }

  forget() {
    saveDraft(this.#name, undefined);
  }

  /** @type {(field: string, usual?: string) => string} */
  text(field, usual = "") {
    return String(this.entries[field] ?? usual);
  }

  /** @type {(field: string, usual?: string) => Attributes} */
  input(field, usual) {
    const isAtFault = this.#fault?.field === field;
    return {
      name: field,
      value: this.text(field, usual),
      "aria-invalid": isAtFault && "true",
      "aria-errormessage": isAtFault && "form-fault",
      oninput: ({ target }) => this.enter({ [field]: target.value }),
    };
  }

  /** @type {(field: string, value: string, isChosen: boolean) => Attributes} */
  radio(field, value, isChosen) {
    return {
      type: "radio",
      name: field,
      checked: isChosen,
      onchange: () => this.enter({ [field]: value }),
    };
  }

  /** @param {string[]} fields Those that are just above it. */
  faultLine(...fields) {
    const fault = fields.includes(this.#fault?.field ?? "") && this.#fault;
    return fault && html("p", { id: "form-fault", class: "problem", role: "alert" }, fault.message);
  }

  /** @type {(fields: Fields[], action: string) => import("../ui/render.js").Description} */
  view(fields, action) {
    this.#fields = fields;
    return html(
      "form",
      { class: "card seat-form", novalidate: true },
      fields.map(({ view }) => view()),
      this.#sending.problemLine(),
      this.#sending.button(action, { class: "primary" }),
    );
  }

  /** @param {Fault | undefined} fault */
  #showFault(fault) {
    this.#fault = fault;
    afterDrawing(() => {
      const [input] = fault ? document.getElementsByName(fault.field) : [];
      input?.closest("details")?.toggleAttribute("open", true);
      input?.focus();
    });
  }
}
