// The games on offer, and any rules in words.

/** @import { Rules } from "../client/noughts.js" */

/** @typedef {{ name: string, rules: Rules }} Preset */

/** @type {Rules} */
export const CLASSIC = { width: 3, height: 3, lineLength: 3 };

/** @type {Preset[]} */
export const PRESETS = [
  { name: "Classic", rules: CLASSIC },
  { name: "Four in a row", rules: { width: 7, height: 6, lineLength: 4 } },
  { name: "Five in a row", rules: { width: 15, height: 15, lineLength: 5 } },
  { name: "Three pieces, move anywhere", rules: { ...CLASSIC, pieces: 3 } },
  {
    name: "Three pieces, one step",
    rules: { ...CLASSIC, pieces: 3, movement: "MOVEMENT_ADJACENT" },
  },
];

/** @param {Rules} rules */
export const isBigBoard = ({ width, height }) => width > CLASSIC.width || height > CLASSIC.height;

/** @param {Rules} rules */
const movesOneStep = ({ movement }) => movement === "MOVEMENT_ADJACENT";

/**
 * Equal for rules that make the same game, whoever starts it and whether or not defaults are spelt out.
 * @param {Rules} rules
 */
const identity = (rules) =>
  [rules.width, rules.height, rules.lineLength, rules.pieces ?? 0, movesOneStep(rules)].join();

/** @param {Rules} rules */
const size = ({ width, height }) => `${width}\u00a0×\u00a0${height}`;

/** @param {Rules} rules */
export function gameName(rules) {
  const preset = PRESETS.find((preset) => identity(preset.rules) === identity(rules));
  const name = preset?.name ?? `${rules.lineLength} in a row on ${size(rules)}`;
  return rules.starter === "STARTER_LOSER" ? `${name} · the loser goes first` : name;
}

/** @param {Rules} rules */
export function howToPlay(rules) {
  if (!rules.pieces) return `Make a line of ${rules.lineLength} on a ${size(rules)} board.`;
  const reach = movesOneStep(rules) ? "one step along a line" : "to any free square";
  return `Put down ${rules.pieces} pieces. Then they move ${reach}.`;
}
