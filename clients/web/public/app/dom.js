// Builds elements. Strings only ever become text nodes, so a name cannot become markup.

/**
 * @typedef {Node | string | false | undefined} Child False and undefined are left out.
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes
 *   A function listens to the event that its key names, such as `onclick`.
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @template {Element} Built
 * @param {Built} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else setAttribute(element, name, value);
  }
  fill(element, ...children);
  return element;
}

/**
 * False and undefined remove it. One that is unchanged is left alone, which keeps big boards quick.
 * @type {(element: Element, name: string, value: string | number | boolean | undefined) => void}
 */
export function setAttribute(element, name, value) {
  if (value === false || value === undefined) return element.removeAttribute(name);
  const text = value === true ? "" : String(value);
  if (element.getAttribute(name) !== text) element.setAttribute(name, text);
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/**
 * Leaves unchanged text alone, so that it is not read out again or deselected.
 * @type {(element: Element, text?: string) => void}
 */
export function setText(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} id Of an element in index.html. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A screen's heading, which takes the focus after navigation.
 * @param {Child[]} children
 */
export const heading = (...children) => html("h1", { tabindex: -1 }, ...children);

/** @type {(summary: string, ...content: Child[]) => HTMLDetailsElement} */
export const disclosure = (summary, ...content) =>
  html("details", {}, html("summary", {}, summary), ...content);

/**
 * Runs a button's job, unless that is running already. A disabled button would lose the focus.
 * @type {(button: HTMLElement, job: () => Promise<unknown>) => Promise<void>}
 */
export async function whileBusy(button, job) {
  if (button.hasAttribute("aria-disabled")) return;
  button.setAttribute("aria-disabled", "true");
  await job().finally(() => button.removeAttribute("aria-disabled"));
}
