// The coach's findings in a child's words.

import { facts, sentences, t } from "../ui/words.js";

/** @import { Mistake, MoveReview } from "../../public/client/noughts.js" */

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
  if (!mistakes.includes("MISTAKE_WORSE_OUTCOME")) return t("mistake-other");
  return t(outcome === "OUTCOME_LOSS" ? "mistake-now-lost" : "mistake-no-longer-won");
}

/** @param {MoveReview[]} reviews */
export function verdict(reviews) {
  const count = reviews.filter(({ mistakes }) => mistakes).length;
  const isExact = reviews.every(({ outcome }) => outcome);
  return sentences(t("review-found", { count }), !isExact && t("review-inexact"));
}
