// The layout of a screen that asks for something: a title, a line about it, and the form.

import { classes, heading } from "../ui/elements.js";
import { html } from "../ui/render.js";

/** @import { Child } from "../ui/render.js" */

/**
 * @param {{ title: string, text: string, picture?: Child, look?: string }} intro
 * @param {Child[]} content
 * @returns {import("../state/router.js").Page}
 */
export const formPage = ({ title, text, picture, look }, ...content) => ({
  title,
  content: html(
    "div",
    { class: classes("narrow", look), key: "form" },
    html("div", { class: "intro" }, picture, html("div", {}, heading(title), html("p", {}, text))),
    content,
  ),
});
