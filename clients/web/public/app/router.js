// Shows the screen that the address names. A room is at `r/ID`, and the rest are under `#/`.

import { BASE } from "./address.js";
import { setTitle } from "./attention.js";
import { byId, fill, html } from "./dom.js";

/**
 * @typedef {{ title: string, content: HTMLElement }} Screen
 * @typedef {(route: string, signal: AbortSignal) => Promise<Screen>} Routes
 *   Makes the screen for a route such as `r/ID` or `rules`. The signal aborts when it is left.
 */

/** @type {Routes} */
let routes;
let shown = new AbortController();
let isFirstScreen = true;

/** @param {Routes} makeScreen */
export function startRouter(makeScreen) {
  routes = makeScreen;
  addEventListener("popstate", refresh);
  document.addEventListener("click", followLink);
  refresh();
}

/**
 * @param {string} path Relative to the app's address.
 * @param {object} [options]
 * @param {boolean} [options.replace] Keeps a form that is done out of the history.
 * @param {(signal: AbortSignal) => Screen} [options.screen] Shown this once in place of the
 *   address's own, so neither a reload nor the history leads back to it.
 */
export function navigate(path, { replace = false, screen = undefined } = {}) {
  const url = new URL(path, BASE);
  history[replace || url.href === location.href ? "replaceState" : "pushState"](null, "", url);
  if (screen) show(screen);
  else refresh();
}

/** Makes the screen for the present address anew. */
export function refresh() {
  return show((signal) => routes(presentRoute(), signal));
}

/**
 * Shows a screen without changing the address.
 * @param {(signal: AbortSignal) => Screen | Promise<Screen>} makeScreen
 */
export async function show(makeScreen) {
  shown.abort();
  shown = new AbortController();
  const { signal } = shown;
  const main = byId("screen");
  fill(main, html("p", { class: "loading" }, "Loading…"));
  const { title, content } = await makeScreen(signal);
  if (signal.aborted) return;
  fill(main, content);
  setTitle(title);
  // No page has loaded, so this is how a screen reader learns of the new screen.
  if (!isFirstScreen) main.querySelector("h1")?.focus({ preventScroll: true });
  isFirstScreen = false;
  scrollTo(0, 0);
}

function presentRoute() {
  const path = location.pathname.slice(BASE.pathname.length);
  return /^r\//i.test(path) ? `r/${path.slice(2)}` : location.hash.replace(/^#\/?/, "");
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link?.href.startsWith(BASE.href) || wantsNewTab) return;
  event.preventDefault();
  navigate(link.href);
}
