// One side's clock. It only shows the time: whether that has run out is for the server to say.

import { roomNow, timeUntil } from "../app/deadlines.js";
import { html, setText } from "../app/dom.js";
import { clockFace, LITTLE_TIME } from "../app/durations.js";
import { announce, isCutOff } from "../app/messages.js";
import { name } from "../app/wording.js";
import { timeLeft } from "../client/noughts.js";

/** @import { Mark } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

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

/** @type {(view: View, mark: Mark, signal: AbortSignal) => { element: HTMLElement, update(view: View): void }} */
export function clock(view, mark, signal) {
  const label = view.you === mark ? "Your clock" : `${name(view, mark)}’s clock`;
  const element = html("p", { class: "clock", role: "timer", "aria-label": label });
  let timer = 0;
  /** The number of the last game in which the player was warned. */
  let warnedIn = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));

  function draw() {
    clearTimeout(timer);
    const { game } = view.room;
    if (!game || signal.aborted) return;
    const left = knownTimeLeft(view, mark);
    const isRunning = game.turn === mark && game.clocks?.turnStartTime !== undefined;
    const isLow = left !== undefined && left < LITTLE_TIME && !isInDoubt(view);
    setText(element, left === undefined ? "…" : clockFace(left));
    element.classList.toggle("running", isRunning);
    element.classList.toggle("low", isLow);
    if (!isRunning) return;
    // After time was given back, a clock stands still for a moment.
    if (left === undefined || timeUntil(game.clocks?.turnStartTime) > 0) {
      return void (timer = setTimeout(draw, TENTH));
    }

    // A timer is not read out as it changes, so this is all that a screen reader says of it.
    if (isLow && view.you === mark && warnedIn !== game.number) {
      warnedIn = game.number;
      announce("You have less than 10 seconds left.");
    }
    // Wakes just as the digits change, so that they change evenly.
    const step = left > LITTLE_TIME ? 1000 : TENTH;
    timer = setTimeout(draw, Math.ceil(left % step) || step);
  }

  return {
    element,
    update(latest) {
      view = latest;
      draw();
    },
  };
}
