// Large buttons that nudge the crosshair and play the square under it.

import { neighbor, STEPS } from "../game/squares.js";
import { place } from "../game/wording.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";

const NUDGES = /** @type {const} */ ([
  ["left", "aim-left", STEPS.Left],
  ["up", "aim-up", STEPS.Up],
  ["down", "aim-down", STEPS.Down],
  ["right", "aim-right", STEPS.Right],
]);

/**
 * @param {import("../../public/client/noughts.js").Rules} rules
 * @param {{ aimed: number, isFree: boolean, isPlayable: boolean }} aim
 * @param {{ onAim: (square: number) => void, onConfirm: (square: number) => void }} listeners
 */
export function aimPad(rules, { aimed, isFree, isPlayable }, { onAim, onConfirm }) {
  const nudges = NUDGES.map(([direction, label, step]) =>
    html("button", {
      class: `nudge ${direction}`,
      "aria-label": t(label),
      "data-repeatable": true,
      onclick: () => onAim(neighbor(rules, aimed, step) ?? aimed),
    }),
  );
  const confirm = html(
    "button",
    {
      class: "primary",
      "aria-disabled": String(!isPlayable),
      "data-meaning": "play",
      onclick: () => onConfirm(aimed),
    },
    html("span", {}, t(isPlayable ? "aim-play" : isFree ? "aim-closed" : "aim-taken")),
    html("small", {}, t("place", place(rules, aimed))),
  );
  const attributes = { class: "aim-pad buttons", role: "group", "aria-label": t("aim") };
  return html("div", attributes, nudges, confirm);
}
