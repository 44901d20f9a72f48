// The coach's findings in a child's words.

import { facts, sentences, t } from "../ui/words.js";
import { moverOf, other } from "./view.js";

/** @import { Game, Mark, Mistake, MoveReview } from "../../public/client/noughts.js" */

/** @type {Partial<Record<Mistake, string>>} Ids of messages. */
const MISTAKE_NAMES = {
  MISTAKE_MISSED_WIN: "mistake-missed-win",
  MISTAKE_MISSED_BLOCK: "mistake-missed-block",
  MISTAKE_ALLOWED_FORK: "mistake-allowed-fork",
  MISTAKE_MISSED_FORK: "mistake-missed-fork",
  MISTAKE_EDGE_OPENING: "mistake-edge-opening",
};

/**
 * What was wrong with a move. A lower outcome goes with most mistakes, so it is named only alone.
 * @param {MoveReview} review
 */
export function mistakeNames({ mistakes = [], outcome }) {
  const ids = mistakes.flatMap((mistake) => MISTAKE_NAMES[mistake] ?? []);
  if (ids.length > 0) return facts(...ids.map((id) => t(id)));
  if (outcome === "OUTCOME_LOSS") return t("mistake-now-lost");
  return t(mistakes.includes("MISTAKE_WORSE_OUTCOME") ? "mistake-no-longer-won" : "mistake-other");
}

/**
 * The moves, counted from 0, that the coach finds fault with: a learner's own, or else both sides'.
 * @type {(game: Game, reviews: MoveReview[], learner?: Mark) => number[]}
 */
export const faultyMoves = (game, reviews, learner) =>
  reviews.flatMap(({ mistakes }, index) =>
    mistakes && (!learner || moverOf(game, index) === learner) ? index : [],
  );

/**
 * The move by which the game was lost for good, counted from 0, if the coach has proved one.
 * @type {(game: Game, reviews: MoveReview[]) => number | undefined}
 */
export function losingMove(game, reviews) {
  const winner = game.result?.winner;
  if (!winner) return undefined;
  const last = faultyMoves(game, reviews, other(winner)).findLast((index) =>
    reviews[index]?.mistakes?.includes("MISTAKE_LOSING_MOVE"),
  );
  // A winner who let the win slip, and then won on time, did not win by that move.
  const hasSlipped = (/** @type {number} */ index) =>
    index > (last ?? 0) && reviews[index]?.mistakes?.includes("MISTAKE_WORSE_OUTCOME");
  return faultyMoves(game, reviews, winner).some(hasSlipped) ? undefined : last;
}

/**
 * The learner's first move, counted from 0, if no move of theirs could ever have saved the game.
 * @type {(game: Game, reviews: MoveReview[], learner?: Mark) => number | undefined}
 */
export function firstHopelessMove(game, reviews, learner) {
  const own = reviews.filter((_, index) => moverOf(game, index) === learner);
  const isHopeless = (/** @type {MoveReview} */ { outcome, mistakes }) =>
    outcome === "OUTCOME_LOSS" && !mistakes?.includes("MISTAKE_LOSING_MOVE");
  return own[0] && own.every(isHopeless) ? reviews.indexOf(own[0]) : undefined;
}

/** @type {(game: Game, reviews: MoveReview[], learner?: Mark) => string} */
export function verdict(game, reviews, learner) {
  const count = faultyMoves(game, reviews, learner).length;
  const isExact = reviews.every(({ outcome }) => outcome);
  const found = t(learner ? "review-found-yours" : "review-found", { count });
  const wasHopeless = firstHopelessMove(game, reviews, learner) !== undefined;
  return sentences(
    found,
    wasHopeless ? t("review-lost-at-start") : !isExact && t("review-inexact"),
  );
}
