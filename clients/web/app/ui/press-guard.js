// Keeps every control from a tap or a key that was meant for what was there before.
//
// No control needs code of its own for this. A press is ignored in two cases:
//
// - Its control is fresh: just before the press began, it appeared, changed its meaning, moved, was
//   uncovered or was handed the focus.
// - It repeats the last press: it comes at once, and at the same place or with the same key.
//
// A control can say `data-meaning` if its words change while its meaning does not, and
// `data-repeatable` if it is made to be pressed again and again.

/**
 * @typedef {object} Press
 * @property {number} time When it was made. A busy page hears of it later.
 * @property {number} endTime
 * @property {Element | null} control
 * @property {boolean} isRepeat
 * @property {boolean} [isInField] Whoever types in a field has seen its form, however new that is.
 * @property {string} [key]
 * @property {{ x: number, y: number }} [point]
 */

/** Longer than the gap in a double tap, and than it takes to stop a finger that is on its way. */
const SETTLING_TIME = 500;
/** How far apart the halves of a double tap or a double click land, in pixels. */
const SLIP = { finger: 24, mouse: 5 };
/** A click that comes later than this after a press is not its own, but such as a screen reader's. */
const LONGEST_CLICK_DELAY = 400;
/** A board is one control, so that a move is never held up by the one before it. */
const CONTROLS = "a, button:not(.square), summary, label, [role=grid]";
/** These cannot be undone, so they wait even on a page that has just loaded. */
const IRREVERSIBLE = "[role=grid], .confirmation *";

/** @type {WeakMap<Element, { meaning: string, place: string, meantSince: number, placedSince: number }>} */
const controls = new WeakMap();
/** @type {Press | undefined} */
let press;
/** @type {Press | undefined} The last press that the next one could be a repeat of. */
let lastPress;
let isFirstScreen = true;
let timer = 0;

export function startPressGuard() {
  /** @type {<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => unknown) => void} */
  const on = (type, listener) => addEventListener(type, listener, { capture: true });
  on("pointerdown", onPointer);
  on("keydown", onKey);
  for (const type of /** @type {const} */ (["pointerup", "pointercancel", "keyup"])) {
    on(type, (event) => press && (press.endTime = Math.min(press.endTime, event.timeStamp)));
  }
  on("click", onClick);
  on("beforeinput", () => (lastPress = undefined));
  // These move controls with no drawing.
  for (const type of ["resize", "toggle"])
    addEventListener(type, () => noteControls(document.activeElement), { capture: true });
}

/**
 * To be called after each change to the page.
 * @param {Element | null} focusedBefore
 */
export function noteControls(focusedBefore) {
  const [now, dialog] = [performance.now(), document.querySelector("dialog")];
  const handedFocus = controlOf(document.activeElement);
  for (const control of document.querySelectorAll(CONTROLS)) {
    if (!(control instanceof HTMLElement)) continue;
    const isCovered = dialog !== null && !dialog.contains(control);
    const words = control.dataset.meaning ?? control.getAttribute("href") ?? control.textContent;
    const meaning = [words, control.getAttribute("aria-disabled"), isCovered].join();
    const [place, known] = [placeOf(control), controls.get(control)];
    const since = isFirstScreen && !control.matches(IRREVERSIBLE) ? -Infinity : now;
    const isSame = known?.meaning === meaning;
    const gotFocus = control === handedFocus && control !== controlOf(focusedBefore);
    const meantSince = isSame && !gotFocus ? known.meantSince : since;
    const placedSince = isSame && known.place === place ? known.placedSince : since;
    controls.set(control, { meaning, place, meantSince, placedSince });
  }
  isFirstScreen = false;
  markFresh();
}

/** A fresh control takes no pointer at all, so that it does not look pressed either. */
function markFresh() {
  clearTimeout(timer);
  let wait = Infinity;
  for (const control of document.querySelectorAll(CONTROLS)) {
    const left = (controls.get(control)?.placedSince ?? 0) + SETTLING_TIME - performance.now();
    if (control.toggleAttribute("data-fresh", left > 0)) wait = Math.min(wait, left);
  }
  if (wait < Infinity) timer = setTimeout(markFresh, Math.ceil(wait));
}

/** @param {HTMLElement} control Its place on the page, whatever is scrolled or animated. */
function placeOf(control) {
  let [x, y] = [0, 0];
  for (let at = /** @type {any} */ (control); at; at = at.offsetParent) {
    [x, y] = [x + at.offsetLeft, y + at.offsetTop];
  }
  return `${x} ${y}`;
}

/** @param {EventTarget | null} target */
const controlOf = (target) => (target instanceof Element ? target.closest(CONTROLS) : null);

/** @param {PointerEvent} event */
function onPointer(event) {
  const [point, last] = [{ x: event.clientX, y: event.clientY }, lastPress?.point];
  const slip = event.pointerType === "mouse" ? SLIP.mouse : SLIP.finger;
  begin(event, { point }, Boolean(last && Math.hypot(point.x - last.x, point.y - last.y) <= slip));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  const isInField = target instanceof Element && target.matches(".field input");
  if (key !== "Enter" && key !== " ") press = lastPress = undefined;
  else begin(event, { key, isInField }, lastPress?.key === key, event.repeat);
}

/** @type {(event: Event, how: Partial<Press>, isLikeTheLast: boolean, isHeld?: boolean) => void} */
function begin({ target, timeStamp: time }, how, isLikeTheLast, isHeld = false) {
  const control = controlOf(target);
  const isSoon = isLikeTheLast && time - (lastPress?.time ?? 0) < SETTLING_TIME;
  const mayRepeat = control === lastPress?.control && control?.hasAttribute("data-repeatable");
  press = { ...how, time, endTime: Infinity, control, isRepeat: (isSoon || isHeld) && !mayRepeat };
  // Drumming on a confirmation never answers it. Elsewhere, the press that is in time counts.
  if (target instanceof Element && target.closest(".confirmation")) lastPress = press;
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = controlOf(event.target);
  const known = control && controls.get(control);
  if (!known) return;
  const own = press && event.timeStamp - press.endTime < LONGEST_CLICK_DELAY ? press : undefined;
  const since = own?.isInField ? -Infinity : own?.point ? known.placedSince : known.meantSince;
  if (own?.isRepeat || (own?.time ?? event.timeStamp) - since < SETTLING_TIME) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.target instanceof Element && !event.target.closest("[aria-disabled=true]")) {
    lastPress = own;
  }
}
