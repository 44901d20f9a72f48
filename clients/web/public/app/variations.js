// The games on offer, and any rules in words.

import { millisecondsIn } from "../client/noughts.js";
import { inWords } from "./durations.js";

/** @import { Clock, Rules } from "../client/noughts.js" */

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

/** @type {Clock} Nobody is rushed by it, and yet a stranger who leaves can be claimed against. */
export const GENEROUS_CLOCK = { initial: "600s", increment: "5s" };

/** @type {Clock[]} */
export const CLOCKS = [
  { initial: "30s", increment: "1s" },
  { initial: "180s", increment: "2s" },
  GENEROUS_CLOCK,
];

/** @param {Rules} rules */
export const isBigBoard = ({ width, height }) => width > CLASSIC.width || height > CLASSIC.height;

/** @param {Rules} rules */
const movesOneStep = ({ movement }) => movement === "MOVEMENT_ADJACENT";

/**
 * Names a kind of board, such as `7x6-4`, whatever the clock, whoever starts and whether or not
 * defaults are spelt out.
 * @param {Rules} rules
 */
export function boardId(rules) {
  const pieces = rules.pieces ? `-${rules.pieces}-${movesOneStep(rules) ? "step" : "free"}` : "";
  return `${rules.width}x${rules.height}-${rules.lineLength}${pieces}`;
}

/**
 * The reverse of {@link boardId}. Whether the rules make a game is for the server to say.
 * @type {(id: string) => Rules | undefined}
 */
export function boardWithId(id) {
  const preset = PRESETS.find(({ rules }) => boardId(rules) === id);
  const sizes = id.match(/^([1-9]\d?)x([1-9]\d?)-([1-9]\d?)$/);
  if (preset || !sizes) return preset?.rules;
  return { width: Number(sizes[1]), height: Number(sizes[2]), lineLength: Number(sizes[3]) };
}

/** @param {Rules} rules */
const size = ({ width, height }) => `${width}\u00a0×\u00a0${height}`;

/** @param {Rules} rules */
export function boardName(rules) {
  const preset = PRESETS.find((preset) => boardId(preset.rules) === boardId(rules));
  return preset?.name ?? `${rules.lineLength} in a row on ${size(rules)}`;
}

/**
 * Such as `3 min + 2`.
 * @param {Clock} clock
 */
export function clockName({ initial, increment }) {
  const gain = millisecondsIn(increment);
  return [inWords(millisecondsIn(initial)), gain < 60_000 ? gain / 1000 : inWords(gain)].join(
    "\u00a0+\u00a0",
  );
}

/** @param {Rules} rules */
export function gameName(rules) {
  const starter = rules.starter === "STARTER_LOSER" && "the loser goes first";
  const parts = [boardName(rules), rules.clock && clockName(rules.clock), starter];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Clock} clock */
export function howTimeWorks({ initial, increment }) {
  const gain = millisecondsIn(increment);
  const more = gain > 0 ? `, and gains ${inWords(gain)} with each move` : "";
  return `Each side has ${inWords(millisecondsIn(initial))}${more}. If your time runs out, you lose.`;
}

/** @param {Rules} rules */
export function howToPlay(rules) {
  if (!rules.pieces) return `Make a line of ${rules.lineLength} on a ${size(rules)} board.`;
  const reach = movesOneStep(rules) ? "one step along a line" : "to any free square";
  return `Put down ${rules.pieces} pieces. Then they move ${reach}.`;
}
