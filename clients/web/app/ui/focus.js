// Keeps the keyboard's focus on the page, as what had it goes.

import { afterDrawing } from "./render.js";

/** @type {(selector: string, options?: FocusOptions) => void} */
export const focusAfterDrawing = (selector, options) =>
  afterDrawing(() => find(selector)?.focus(options));

/**
 * A screen may name the element that takes the focus then, with `data-spare-focus="first"`, and
 * one for when that is not there, with `data-spare-focus="last"`.
 * @param {Element | null} focusedBefore
 */
export function rescueFocus(focusedBefore) {
  if (focusedBefore?.isConnected !== false || document.activeElement !== document.body) return;
  const spare = find("[data-spare-focus=first]") ?? find("[data-spare-focus=last]") ?? find("h1");
  spare?.focus({ preventScroll: true });
}

/** @type {(selector: string) => HTMLElement | null} */
const find = (selector) => (document.querySelector("dialog") ?? document).querySelector(selector);
