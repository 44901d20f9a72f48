// The pieces that the console's screens share.

import { askToConfirm } from "../app/ui/dialog.js";
import { buttons, field, hint, waitingLine } from "../app/ui/elements.js";
import { toast } from "../app/ui/messages.js";
import { html, redraw } from "../app/ui/render.js";
import { Task } from "../app/ui/task.js";
import { language, t } from "../app/ui/words.js";

/** @import { Child, Description } from "../app/ui/render.js" */

/** @typedef {(id: string, signal: AbortSignal) => () => (Child | Child[])[]} Screen `id` ends its address. */

/** @param {string} route Such as `players/ID`. */
export const address = (route) => `${location.pathname}#/${route}`;

/** @param {string} time */
export const when = (time) =>
  new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

/** @type {(title: string, ...content: (Child | Child[])[]) => Description} */
export const card = (title, ...content) =>
  html("section", { class: "card" }, html("h2", {}, title), ...content);

/** @type {(route: string, ...lines: Child[]) => Description} */
export const linkRow = (route, ...lines) =>
  html("a", { class: "row", href: address(route) }, html("span", { class: "row-text" }, lines));

/** @param {[label: string, value: Child][]} facts Those with no value are left out. */
export const factList = (...facts) =>
  html(
    "dl",
    { class: "console-facts" },
    facts.flatMap(([label, value]) =>
      value ? [html("dt", {}, label), html("dd", {}, value)] : [],
    ),
  );

/** @param {Task} task What a screen shows until this has brought its data. */
export const pending = (task) =>
  task.problem
    ? [task.problemLine(), buttons(task.button(t("try-again")))]
    : [waitingLine(t("loading"))];

/**
 * A list that is read a page at a time.
 * @template Item
 * @param {(pageToken: string, signal: AbortSignal) => Promise<[Item[] | undefined, string | undefined]>} readPage
 *   Gives the items, and the next page's token.
 * @param {(item: Item) => Child} row
 * @param {AbortSignal} signal
 */
export function pagedList(readPage, row, signal) {
  /** @type {Item[]} */
  const items = [];
  /** @type {string | undefined} */
  let next = "";
  const reading = new Task(async () => {
    // A search gives empty pages while it scans.
    for (const count = items.length; items.length === count && next !== undefined;) {
      const [page = [], token] = await readPage(next, signal);
      items.push(...page);
      next = token;
    }
  }, signal);
  reading.run();

  return () => [
    html(
      "ul",
      { class: "console-list" },
      items.map((item) => html("li", {}, row(item))),
    ),
    ...(reading.isBusy || reading.problem
      ? pending(reading)
      : [
          next && buttons(reading.button(t("console-more"))),
          items.length === 0 && hint(t("console-nothing")),
        ]),
  ];
}

/**
 * A search field above its results. The last text is kept, so that Back leads to the same results.
 * @type {(label: string, search: (text: string, signal: AbortSignal) => () => Child[]) => Screen}
 */
export function searchScreen(label, search) {
  let typed = "";
  return (_, signal) => {
    let searching = new AbortController();
    let results = search(typed.trim(), searching.signal);
    signal.addEventListener("abort", () => searching.abort());

    /** @param {Event} event */
    function onsubmit(event) {
      event.preventDefault();
      searching.abort();
      searching = new AbortController();
      results = search(typed.trim(), searching.signal);
    }

    return () => [
      html(
        "form",
        { class: "console-search", role: "search", onsubmit },
        field(t(label), {
          type: "search",
          dir: "auto",
          value: typed,
          oninput: ({ target }) => (typed = target.value),
        }),
        html("button", { class: "primary", "data-repeatable": true }, t("console-search")),
      ),
      results(),
    ];
  };
}

/**
 * A button that changes something, and says when it has.
 * @param {() => string} label
 * @param {() => Promise<unknown>} change
 * @param {AbortSignal} signal
 * @param {() => string} [warning] Set if it cannot be undone, and so asks first.
 * @returns {() => Description}
 */
export function action(label, change, signal, warning) {
  const task = new Task(async () => {
    await change();
    toast(t("console-done"), { isCalm: true });
    redraw();
  }, signal);
  const words = () => ({
    question: t("console-sure"),
    detail: warning?.() ?? "",
    yes: label(),
    no: t("confirm-go-back"),
  });
  const asking = { class: "danger", onclick: () => askToConfirm(words, task.run, signal) };
  return () =>
    html(
      "div",
      { class: "stack" },
      task.problemLine(),
      buttons(task.button(label(), warning && asking)),
    );
}
