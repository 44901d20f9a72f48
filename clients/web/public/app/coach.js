// Asking the coach, and its findings in a child's words.

import { explain } from "./failures.js";
import { asPlayer, client } from "./player.js";

/** @import { Analysis, Game, MoveReview, Position, Rules } from "../client/noughts.js" */

/** @type {Record<string, string>} */
const MISTAKE_NAMES = {
  MISTAKE_MISSED_WIN: "Missed a win",
  MISTAKE_MISSED_BLOCK: "Missed a block",
  MISTAKE_ALLOWED_FORK: "Allowed a fork",
  MISTAKE_MISSED_FORK: "Missed a fork",
  MISTAKE_EDGE_OPENING: "Opened on an edge",
};

/** Someone is waiting for the answer, so a failure is told at once, and trying again is up to them. */
const once = (/** @type {AbortSignal} */ signal) => ({ signal, patience: 0 });

/** @type {(position: Position, signal: AbortSignal) => Promise<Analysis>} */
export const askForHint = (position, signal) => client.analyze(position, once(signal));

/**
 * The coach talks only to players, so a spectator may become a guest here.
 * @type {(rules: Rules, game: Game, signal: AbortSignal) => Promise<MoveReview[]>}
 */
export const askForReview = (rules, game, signal) =>
  asPlayer(() => client.reviewGame(rules, game, once(signal)));

export const THINKING = "The coach is thinking…";

/** @param {unknown} error */
export const noAnswer = (error) => `The coach did not answer. ${explain(error)}`;

/**
 * What was wrong with a move. A lower outcome goes with most mistakes, so it is named only alone.
 * @param {MoveReview} review
 */
export function mistakeNames({ mistakes = [], outcome }) {
  const names = mistakes.flatMap((mistake) => MISTAKE_NAMES[mistake] ?? []);
  if (names.length > 0) return names.join(" · ");
  if (!mistakes.includes("MISTAKE_WORSE_OUTCOME")) return "There was a better move";
  return outcome === "OUTCOME_LOSS" ? "Gave the other side a way to win" : "Let a win slip away";
}

/** @param {MoveReview[]} reviews */
export function verdict(reviews) {
  const count = reviews.filter(({ mistakes }) => mistakes).length;
  const found = `The coach found ${count || "no"} ${count === 1 ? "mistake" : "mistakes"}.`;
  const isExact = reviews.every(({ outcome }) => outcome);
  return isExact ? found : `${found} On a board this big, it can miss some.`;
}
