// The choice of game in a new room's form. It is folded away, so classic takes no extra tap.

import { html, setAttribute, setText } from "../app/dom.js";
import { CLASSIC, gameName, PRESETS } from "../app/variations.js";
import { gameSummary } from "./game-summary.js";
import { choiceSummary, option, switchOption } from "./options.js";

/** @import { Rules } from "../client/noughts.js" */

const SHORTEST = 3;
const OWN_SIZE = "Your own size";

/**
 * @param {number} longestSide
 * @param {{ offersStarter?: boolean }} [options]
 */
export function rulesFields(longestSide, { offersStarter = true } = {}) {
  const presets = PRESETS.map(({ rules }) => ({
    rules,
    radio: html("input", { type: "radio", name: "game", checked: rules === CLASSIC }),
  }));
  const ownSize = html("input", { type: "radio", name: "game" });
  const sizes = sizeFields(longestSide);
  const loserFirst = switchOption("The loser goes first", " in the next game");
  const chosenName = html("b");

  const element = html(
    "details",
    { class: "game-choice", oninput: showChoice },
    choiceSummary("Game", chosenName),
    html(
      "fieldset",
      { "aria-label": "Game" },
      ...presets.map(({ rules, radio }) => option(radio, gameSummary(rules))),
      option(ownSize, html("b", {}, OWN_SIZE)),
    ),
    sizes.element,
    offersStarter && loserFirst.element,
  );

  /** @returns {Rules} */
  function take() {
    const rules = presets.find(({ radio }) => radio.checked)?.rules ?? sizes.take();
    return loserFirst.isOn() ? { ...rules, starter: "STARTER_LOSER" } : rules;
  }

  const findFault = () => (ownSize.checked ? sizes.findFault() : undefined);

  function showChoice() {
    sizes.element.hidden = !ownSize.checked;
    sizes.markInvalid(undefined);
    setText(chosenName, findFault() ? OWN_SIZE : gameName(take()));
  }

  function check() {
    const fault = findFault();
    if (fault) element.open = true;
    sizes.markInvalid(fault?.input);
    fault?.input.focus();
    return fault?.message;
  }

  showChoice();
  return { element, check, take };
}

/** @param {number} longestSide */
function sizeFields(longestSide) {
  const numberInput = (/** @type {number} */ value) =>
    html("input", { type: "number", inputmode: "numeric", min: SHORTEST, max: longestSide, value });
  const [width, height, line] = [numberInput(5), numberInput(5), numberInput(4)];
  const element = html(
    "div",
    { class: "sizes" },
    html("label", { class: "field" }, "Width", width),
    html("label", { class: "field" }, "Height", height),
    html("label", { class: "field" }, "Line", line),
    html(
      "p",
      { class: "hint" },
      `Sides are ${SHORTEST} to ${longestSide} squares. Line is how many in a row win.`,
    ),
  );

  const take = () => ({
    width: width.valueAsNumber,
    height: height.valueAsNumber,
    lineLength: line.valueAsNumber,
  });

  /** @type {(input: HTMLInputElement, name: string, most: number, why?: string) => { input: HTMLElement, message: string } | undefined} */
  function faultIn(input, name, most, why = "") {
    const value = input.valueAsNumber;
    if (Number.isInteger(value) && value >= SHORTEST && value <= most) return undefined;
    const range = most === SHORTEST ? most : `a whole number from ${SHORTEST} to ${most}`;
    return { input, message: `The ${name} must be ${range}${why}.` };
  }

  const findFault = () =>
    faultIn(width, "width", longestSide) ??
    faultIn(height, "height", longestSide) ??
    faultIn(
      line,
      "line",
      Math.max(width.valueAsNumber, height.valueAsNumber),
      ", to fit on the board",
    );

  /** @param {HTMLElement | undefined} invalid */
  function markInvalid(invalid) {
    for (const input of [width, height, line]) {
      setAttribute(input, "aria-invalid", input === invalid && "true");
    }
  }

  return { element, take, findFault, markInvalid };
}
