// The controls by which a form offers a choice.

import { html } from "../app/dom.js";

/** @type {(control: HTMLElement, words: HTMLElement) => HTMLElement} */
export const option = (control, words) => html("label", { class: "option" }, control, words);

/**
 * @param {string} name
 * @param {string} meaning Goes on from the name, in the same sentence.
 */
export function switchOption(name, meaning) {
  const input = html("input", { type: "checkbox", role: "switch" });
  const words = html("span", {}, html("b", {}, name), meaning);
  return { element: option(input, words), isOn: () => input.checked };
}

/**
 * All that shows of a choice while it is folded away.
 * @type {(subject: string, chosen: HTMLElement) => HTMLElement}
 */
export const choiceSummary = (subject, chosen) =>
  html("summary", {}, html("span", {}, `${subject}: `, chosen), html("u", {}, "Change"));
