// Draws the page from a description of it, and changes only what differs from the last one.
//
// Strings only ever become text nodes, so a name cannot become markup. This is not a library's job
// here, because the server must build without Node, and loads nothing from another host.

/**
 * @typedef {object} Description One element, or a text if it has no `tag`.
 * @property {string} [tag]
 * @property {boolean} [isSvg]
 * @property {string} [text]
 * @property {Attributes} attributes
 * @property {Description[]} children
 * @property {Element | Text} [node] Set once it is on the page.
 */

/**
 * @typedef {Description | string | false | undefined} Child False and undefined draw nothing, but
 *   keep their place, so that the siblings after them stay the same elements.
 * @typedef {Record<string, string | number | boolean | undefined | Record<string, string | number> | ((event: any) => unknown)>} Attributes
 *   `onclick` and the like listen to an event, and redraw after it. `oncreate` is given the element
 *   once it is on the page. `key` tells an element from its siblings. `style` has custom properties.
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<EventTarget, Attributes>} */
const latestAttributes = new WeakMap();
/** @type {(() => void)[]} */
let afterThisDrawing = [];
let draw = () => {};
let isDue = false;
let timer = { id: 0, time: Infinity };

/** @type {(tag: keyof HTMLElementTagNameMap, attributes?: Attributes, ...children: (Child | Child[])[]) => Description} */
export const html = (tag, attributes = {}, ...children) => ({
  tag,
  attributes,
  children: children.flat().map(describe),
});

/** @type {(tag: keyof SVGElementTagNameMap, attributes?: Attributes, ...children: (Child | Child[])[]) => Description} */
export const svg = (tag, attributes = {}, ...children) => ({
  ...html("div", attributes, ...children),
  tag,
  isSvg: true,
});

/** @type {(child: Child) => Description} */
const describe = (child) =>
  typeof child === "object" ? child : { text: child || "", attributes: {}, children: [] };

/**
 * @param {HTMLElement} root
 * @param {() => Child[]} page
 * @param {(focusedBefore: Element | null) => void} afterEachDrawing
 */
export function startDrawing(root, page, afterEachDrawing) {
  /** @type {Description[]} */
  let shown = [];
  root.replaceChildren();
  draw = () => {
    clearTimeout(timer.id);
    timer = { id: 0, time: Infinity };
    const [focused, next] = [document.activeElement, page().map(describe)];
    updateChildren(root, shown, next);
    shown = next;
    const jobs = afterThisDrawing;
    afterThisDrawing = [];
    for (const job of jobs) job();
    afterEachDrawing(focused);
  };
  redraw();
}

/** To be called after any change of state that is not made in an event's listener. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    try {
      draw();
    } catch (error) {
      // A page that only looks alive would let a clock run out. `load-failure.js` loads it anew.
      draw = () => {};
      dispatchEvent(new Event("load-failure"));
      throw error;
    }
  });
}

/** @param {number} milliseconds After which something that is being drawn will be out of date. */
export function redrawIn(milliseconds) {
  const time = performance.now() + milliseconds;
  if (time >= timer.time) return;
  clearTimeout(timer.id);
  timer = { id: setTimeout(redraw, milliseconds), time };
}

/** @param {() => void} job Run once the page shows the present state. */
export function afterDrawing(job) {
  afterThisDrawing.push(job);
  redraw();
}

/**
 * Skips describing and comparing a large part of the page while what it shows is unchanged.
 * @returns {(inputs: unknown[], part: () => Description) => Description}
 */
export function memo() {
  /** @type {{ inputs: string, description: Description } | undefined} */
  let last;
  return (inputs, part) => {
    const text = JSON.stringify(inputs);
    if (last?.inputs !== text) last = { inputs: text, description: part() };
    return last.description;
  };
}

/** @type {(parent: Element, before: Description[], after: Description[]) => void} */
function updateChildren(parent, before, after) {
  const unused = byIdentity(before);
  for (const [identity, next] of byIdentity(after)) {
    update(unused.get(identity), next);
    unused.delete(identity);
  }
  for (const { node } of unused.values()) {
    // Only closing gives the focus back to whatever opened a dialog.
    if (node instanceof HTMLDialogElement) node.close();
    node?.remove();
  }
  // A node that is in its place is not moved, since that would take the focus from it.
  let place = parent.firstChild;
  for (const { node } of after) {
    if (node === place) place = place.nextSibling;
    else if (node) parent.insertBefore(node, place);
  }
}

/** @param {Description[]} siblings Those with no key are known by their order. */
function byIdentity(siblings) {
  let order = 0;
  return new Map(siblings.map((it) => [`${it.tag} ${it.attributes.key ?? `#${order++}`}`, it]));
}

/** @type {(before: Description | undefined, next: Description) => void} */
function update(before, next) {
  if (before === next) return;
  const node = (next.node = before?.node ?? create(next));
  if (node instanceof Text) {
    if (node.data !== next.text) node.data = next.text ?? "";
    return;
  }
  latestAttributes.set(node, next.attributes);
  // The children come first, since a `select` takes only a value that is among its options.
  updateChildren(node, before?.children ?? [], next.children);
  const old = before?.attributes ?? {};
  for (const name of Object.keys({ ...old, ...next.attributes })) {
    if (next.attributes[name] !== old[name]) setAttribute(node, name, next.attributes[name]);
  }
}

/** @param {Description} description */
function create({ tag, isSvg, attributes: { oncreate } }) {
  if (!tag) return new Text();
  const element = isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (typeof oncreate === "function") afterThisDrawing.push(() => oncreate(element));
  return element;
}

/** @type {(element: any, name: string, value: Attributes[string]) => void} */
function setAttribute(element, name, value) {
  if (name === "key" || name === "oncreate") return;
  if (name.startsWith("on")) element.addEventListener(name.slice("on".length), listen);
  else if (name === "value" || name === "checked") {
    if (element[name] !== value) element[name] = value ?? "";
  } else if (typeof value === "object") {
    for (const [property, text] of Object.entries(value)) element.style.setProperty(property, text);
  } else if (value === false || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/** @param {Event} event */
function listen(event) {
  const listener =
    event.currentTarget && latestAttributes.get(event.currentTarget)?.[`on${event.type}`];
  if (typeof listener === "function") listener(event);
  redraw();
}
