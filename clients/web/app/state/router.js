// Which screen the address names. A room is at `r/ID`, and the rest are under `#/`.

import { NoughtsError } from "../../public/client/noughts.js";
import { closeDialog } from "../ui/dialog.js";
import { dropPassingWarnings } from "../ui/messages.js";
import { afterDrawing, redraw } from "../ui/render.js";
import { pause } from "../ui/time.js";
import { BASE } from "./address.js";

/**
 * @typedef {object} Page What a screen looks like now.
 * @property {string} title
 * @property {Description | ((warnings: Child[]) => Description)} content Warnings go above it,
 *   unless it is a function, which finds its own place for them.
 * @property {Child} [notice] Goes with the warnings.
 */

/**
 * @typedef {() => Page} Screen A function of the screen's state, which it holds in its closure.
 * @typedef {{ room?: Room, search?: Search, hasCancelled?: boolean }} Handover What one screen passes to the next. Neither a
 *   reload nor the history brings it back.
 * @typedef {(route: string, signal: AbortSignal, handover: Handover) => Screen | Promise<Screen>} Routes
 *   Starts the screen for a route such as `r/ID` or `rules`. The signal aborts when it is left.
 */

/** @typedef {{ name?: string, characterId?: string, rules: Rules, rated?: boolean }} Search */

/** @import { Room, Rules } from "../../public/client/noughts.js" */
/** @import { Child, Description } from "../ui/render.js" */

const RETRY_INTERVAL = 5_000;

/** @type {Routes} */
let routes;
/** @type {(error: unknown, willRetry: boolean) => Screen} */
let failureScreen;
/** @type {{ key: number, address?: string, leaving: AbortController, screen?: Screen }} No screen while it loads. */
let current = { key: 0, leaving: new AbortController() };
/** Whether the newest entry of the history stands for a dialog. */
let hasDialogEntry = false;

export const currentScreen = () => current;

/** @type {(allRoutes: Routes, onFailure: typeof failureScreen, handover: Handover) => void} */
export function startRouter(allRoutes, onFailure, handover) {
  [routes, failureScreen] = [allRoutes, onFailure];
  addEventListener("popstate", () => {
    if (!hasDialogEntry || history.state?.dialogOver !== location.href) return show({});
    hasDialogEntry = false;
    history.replaceState(null, "");
    closeDialog();
  });
  document.addEventListener("click", followLink);
  show(handover);
}

/**
 * @param {string} path Relative to the app's address.
 * @param {Handover & { replace?: boolean }} [options] `replace` keeps a form that is done out of the
 *   history.
 */
export function navigate(path, { replace = false, ...handover } = {}) {
  const url = new URL(path, BASE);
  history[replace || url.href === location.href ? "replaceState" : "pushState"](null, "", url);
  show(handover);
}

/** Starts the screen for the present address anew. */
export const refresh = () => show({});

/**
 * Has the browser's Back close the dialog that is opening, and not leave the screen.
 * @param {AbortSignal} closed
 */
export function closeOnBack(closed) {
  const { leaving } = current;
  history.replaceState({ dialogOver: location.href }, "");
  history.pushState(null, "");
  hasDialogEntry = true;
  closed.addEventListener(
    "abort",
    () => hasDialogEntry && !leaving.signal.aborted && history.back(),
  );
}

/** @param {Handover} handover */
async function show(handover) {
  hasDialogEntry = false;
  if (current.address !== location.href) dropPassingWarnings();
  current.leaving.abort();
  const shown = (current = /** @type {typeof current} */ ({
    key: current.key + 1,
    address: location.href,
    leaving: new AbortController(),
  }));
  const { signal } = shown.leaving;
  redraw();
  for (let wait = 0, isFirstTry = true; wait < Infinity && !signal.aborted; isFirstTry = false) {
    if (wait > 0) await pause(wait, signal);
    try {
      signal.throwIfAborted();
      const started = routes(presentRoute(), signal, handover);
      // A screen that needs nothing from the server is in the very next drawing.
      shown.screen = started instanceof Promise ? await started : started;
      wait = Infinity;
    } catch (error) {
      if (signal.aborted) return;
      const willPass = error instanceof NoughtsError && !error.isLasting;
      wait = willPass ? (error.retryAfter ?? RETRY_INTERVAL) + 1 : Infinity;
      shown.screen = failureScreen(error, willPass);
    }
    if (signal.aborted) return;
    if (isFirstTry && shown.key > 1) afterDrawing(() => signal.aborted || presentScreen());
    redraw();
  }
}

/** No page has loaded, so the focus is how a screen reader learns of the new screen. */
function presentScreen() {
  document.querySelector("h1")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function presentRoute() {
  const path = location.pathname.slice(BASE.pathname.length);
  if (/^r\//i.test(path)) return `r/${path.slice(2)}`;
  return ["", "index.html"].includes(path) ? location.hash.replace(/^#\/?/, "") : "unknown";
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link?.href.startsWith(BASE.href) || wantsNewTab) return;
  event.preventDefault();
  navigate(link.href);
}
