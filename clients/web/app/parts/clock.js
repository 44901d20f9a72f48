// One side's clock. It only shows the time: whether that has run out is for the server to say.

import { timeLeft } from "../../public/client/noughts.js";
import { clockFace, LITTLE_TIME } from "../game/durations.js";
import { subject } from "../game/wording.js";
import { roomNow, timeUntil } from "../state/deadlines.js";
import { classes } from "../ui/elements.js";
import { announcement, isCutOff } from "../ui/messages.js";
import { html, redrawIn } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @import { Mark } from "../../public/client/noughts.js" */
/** @import { View } from "../game/view.js" */

const TENTH = 100;
/** The server ends a game up to 2 seconds after nought, and the news takes a moment more. */
const LONGEST_AT_NOUGHT = 3_000;

/**
 * Whether the countdowns on screen may be wrong, because the server is not being heard from.
 * @param {View} view
 */
export function isInDoubt({ room: { game, expireTime } }) {
  if (!game?.turn) return false;
  const earlier = roomNow() - LONGEST_AT_NOUGHT;
  const isOverdue = game.clocks?.turnStartTime && timeLeft(game, game.turn, earlier) === 0;
  return isCutOff() || Boolean(isOverdue) || timeUntil(expireTime) < -LONGEST_AT_NOUGHT;
}

/**
 * What a side's clock has left. Undefined if it is running and that cannot be told.
 * @type {(view: View, mark: Mark) => number | undefined}
 */
export function knownTimeLeft(view, mark) {
  const { game } = view.room;
  const left = game && timeLeft(game, mark, roomNow());
  if (game?.turn !== mark || !game.clocks?.turnStartTime) return left;
  return roomNow() === -Infinity || (left === 0 && isInDoubt(view)) ? undefined : left;
}

/**
 * The digits of a clock that runs. The page is drawn again just as they change, so they change evenly.
 * @param {number | undefined} left
 */
export function runningFace(left) {
  const step = left !== undefined && left > LITTLE_TIME ? 1000 : TENTH;
  redrawIn(Math.ceil((left ?? 0) % step) || step);
  return left === undefined ? "…" : clockFace(left);
}

/** @type {(view: View, mark: Mark) => import("../ui/render.js").Child[]} */
export function clock(view, mark) {
  const { game } = view.room;
  const left = knownTimeLeft(view, mark);
  const isRunning = game?.turn === mark && game.clocks?.turnStartTime !== undefined;
  const isLow = left !== undefined && left < LITTLE_TIME && !isInDoubt(view);
  // After time was given back, a clock stands still for a moment.
  if (isRunning && timeUntil(game.clocks?.turnStartTime) > 0) redrawIn(TENTH);
  const attributes = {
    class: classes("clock", isRunning && "running", isLow && "low"),
    role: "timer",
    "aria-label": t("clock-label", subject(view, mark)),
  };
  // A timer is not read out as it changes, so this is all that a screen reader says of it.
  const warning = isLow && game?.turn && view.you === mark && t("clock-low");
  return [
    html("p", attributes, isRunning ? runningFace(left) : clockFace(left ?? 0)),
    announcement(`low in game ${game?.number}`, warning),
  ];
}
