// The games on offer, and any rules in words.

import { millisecondsIn } from "../../public/client/noughts.js";
import { facts, t } from "../ui/words.js";
import { inOneUnit } from "./durations.js";

/** @import { Clock, Rules } from "../../public/client/noughts.js" */

/** @type {Rules} */
export const CLASSIC = { width: 3, height: 3, lineLength: 3 };

/** @type {Rules} */
export const GRAVITY = { width: 7, height: 6, lineLength: 4, gravity: true };
/** @type {Rules} */
export const ULTIMATE = { width: 9, height: 9, lineLength: 3, ultimate: true };
/** @type {Rules} */
export const VANISHING = { ...CLASSIC, pieces: 3, movement: "MOVEMENT_VANISH" };

/** @type {Rules[]} Those of `ListVariants`, known here so that no form waits for the server. */
export const PRESETS = [
  CLASSIC,
  GRAVITY,
  ULTIMATE,
  VANISHING,
  { width: 7, height: 6, lineLength: 4 },
  { width: 15, height: 15, lineLength: 5 },
  { ...CLASSIC, pieces: 3 },
  { ...CLASSIC, pieces: 3, movement: "MOVEMENT_ADJACENT" },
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
export const marksVanish = ({ movement }) => movement === "MOVEMENT_VANISH";

/** Each kind of game, as the message `board-name` knows it, and the message that explains it. */
const HOW_TO_PLAY = {
  plain: "game-how",
  gravity: "game-how-gravity",
  ultimate: "game-how-ultimate",
  "3-free": "game-how-anywhere",
  "3-step": "game-how-one-step",
  "3-vanish": "game-how-vanish",
};

/** @type {(rules: Rules) => keyof HOW_TO_PLAY} */
function kind(rules) {
  if (rules.gravity) return "gravity";
  if (rules.ultimate) return "ultimate";
  if (marksVanish(rules)) return "3-vanish";
  if (rules.movement === "MOVEMENT_ADJACENT") return "3-step";
  return rules.pieces ? "3-free" : "plain";
}

/**
 * Names a kind of board, such as `7x6-4`, whatever the clock, whoever starts and whether or not
 * defaults are spelt out.
 * @param {Rules} rules
 */
export const boardId = (rules) =>
  `${rules.width}x${rules.height}-${rules.lineLength}-${kind(rules)}`.replace("-plain", "");

/**
 * The reverse of {@link boardId}. Whether the rules make a game is for the server to say.
 * @type {(id: string) => Rules | undefined}
 */
export function boardWithId(id) {
  const preset = PRESETS.find((rules) => boardId(rules) === id);
  const sizes = id.match(/^([1-9]\d?)x([1-9]\d?)-([1-9]\d?)(-gravity)?$/);
  if (preset || !sizes) return preset;
  const rules = { width: Number(sizes[1]), height: Number(sizes[2]), lineLength: Number(sizes[3]) };
  return sizes[4] ? { ...rules, gravity: true } : rules;
}

/** @param {Rules} rules */
const sizes = ({ width, height, lineLength }) => ({ width, height, line: lineLength });

/** @param {Rules} rules */
export const boardName = (rules) =>
  t("board-name", { board: `on-${boardId(rules)}`, kind: kind(rules), ...sizes(rules) });

/** @param {Clock} clock */
const times = ({ initial, increment }) => ({
  ...inOneUnit(millisecondsIn(initial)),
  gain: millisecondsIn(increment) / 1000,
});

/**
 * Such as `3 min + 2`.
 * @param {Clock} [clock]
 */
export const clockName = (clock) => (clock ? t("clock-name", times(clock)) : t("clock-none"));

/** @param {Rules} rules */
export const gameName = (rules) =>
  facts(
    boardName(rules),
    rules.clock && clockName(rules.clock),
    rules.starter === "STARTER_LOSER" && t("game-loser-first"),
  );

/** @param {Clock} [clock] */
export const howTimeWorks = (clock) => (clock ? t("clock-how", times(clock)) : t("clock-none-how"));

/** @param {Rules} rules */
export const howToPlay = (rules) =>
  t(HOW_TO_PLAY[kind(rules)], { ...sizes(rules), count: rules.pieces ?? 0 });

/** @param {Clock} [clock] Names it, however its times are spelt. */
export const clockId = (clock) =>
  clock ? `${millisecondsIn(clock.initial)}+${millisecondsIn(clock.increment)}` : "none";
