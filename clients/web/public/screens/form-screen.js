// The layout of a screen that asks for something: a title, a line about it, and the form.

import { heading, html } from "../app/dom.js";

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement} form
 * @param {HTMLElement} [picture]
 */
export function formScreen(title, text, form, picture) {
  const intro = html(
    "div",
    { class: "intro" },
    picture,
    html("div", {}, heading(title), html("p", {}, text)),
  );
  return { title, content: html("div", { class: "narrow" }, intro, form) };
}
