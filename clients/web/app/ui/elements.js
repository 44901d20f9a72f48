// Small pieces that many screens use.

import { html } from "./render.js";
import { rich, t } from "./words.js";

/** @import { Attributes, Child, Description } from "./render.js" */

/** @typedef {(Child | Child[])[]} Children */

/**
 * A screen's heading, which takes the focus after navigation.
 * @param {Children} children
 */
export const heading = (...children) => html("h1", { tabindex: -1 }, ...children);

/** @param {Children} children */
export const buttons = (...children) => html("div", { class: "buttons" }, ...children);

/** @param {Children} children */
export const hint = (...children) => html("p", { class: "hint" }, ...children);

/** @param {string} text That only screen readers get. */
export const unseen = (text) => html("span", { class: "visually-hidden" }, text);

/** @type {(summary: string, ...content: Children) => Description} */
export const disclosure = (summary, ...content) =>
  html("details", {}, html("summary", {}, summary), ...content);

/** @type {(label: Child | Child[], input: Attributes) => Description} */
export const field = (label, input) =>
  html(
    "label",
    { class: "field" },
    html("span", {}, label),
    html("input", { type: "text", ...input }),
  );

/** @type {(control: Attributes, ...words: Children) => Description} */
export const option = (control, ...words) =>
  html("label", { class: "option" }, html("input", control), ...words);

/** @type {(name: string, meaning: string, isOn: boolean, onChange: (isOn: boolean) => void) => Description} */
export const switchOption = (name, meaning, isOn, onChange) =>
  option(
    {
      type: "checkbox",
      role: "switch",
      checked: isOn,
      oninput: ({ target }) => onChange(target.checked),
    },
    html("span", {}, html("b", {}, name), " ", html("small", {}, meaning)),
  );

/**
 * A `class` attribute. Names that do not apply are left out.
 * @param {(string | false | undefined)[]} names
 */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * A name in a box of its own, which neither its direction nor its accents can leave.
 * @param {string} text
 */
export const boxedName = (text) => html("bdi", { class: "name", translate: "no" }, text);

/** @param {string} text Says what the app is waiting for. */
export const waitingLine = (text) => html("p", { class: "hint waiting", role: "status" }, text);

/**
 * All that shows of a choice while it is folded away.
 * @type {(id: string, chosen: string) => Description}
 */
export const choiceSummary = (id, chosen) =>
  html(
    "summary",
    { "data-meaning": id },
    html("span", {}, rich(id, { chosen: html("b", {}, chosen) })),
    html("u", {}, t("form-change")),
  );
