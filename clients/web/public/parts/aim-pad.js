// Large buttons that nudge the crosshair and play the square under it.

import { html, setAttribute, setText } from "../app/dom.js";
import { neighbor, STEPS } from "../app/squares.js";
import { place } from "../app/wording.js";

/**
 * @param {import("../client/noughts.js").Rules} rules
 * @param {object} listeners
 * @param {(square: number) => void} listeners.onAim
 * @param {(square: number) => void} listeners.onConfirm
 */
export function aimPad(rules, { onAim, onConfirm }) {
  let aimed = 0;
  const nudges = Object.entries(STEPS).map(([direction, step]) =>
    html("button", {
      class: `nudge ${direction.toLowerCase()}`,
      "aria-label": direction,
      onclick: () => onAim(neighbor(rules, aimed, step) ?? aimed),
    }),
  );
  const [action, where] = [html("span"), html("small")];
  // The pad may come up under the finger, between the halves of a double tap.
  const onclick = (/** @type {MouseEvent} */ { detail: taps }) => taps > 1 || onConfirm(aimed);
  const confirm = html("button", { class: "primary", onclick }, action, where);
  const element = html(
    "div",
    { class: "aim-pad buttons", role: "group", "aria-label": "Aim", hidden: true },
    ...nudges,
    confirm,
  );

  /** @type {(square: number, isFree: boolean) => void} */
  function show(square, isFree) {
    aimed = square;
    setText(action, isFree ? "Play here" : "Taken");
    setText(where, place(rules, square));
    setAttribute(confirm, "aria-disabled", String(!isFree));
    element.hidden = false;
  }

  return { element, show, hide: () => void (element.hidden = true) };
}
