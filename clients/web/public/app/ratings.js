// Asking what a game did to ratings, and ratings in words.

import { NoughtsError } from "../client/noughts.js";
import { client } from "./player.js";
import { pause } from "./time.js";

/** @import { RatingChange, RatingChanges, Room } from "../client/noughts.js" */

const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 15_000;

export const PROVISIONAL =
  "A question mark means that a rating is provisional: it rests on few games, and may still move a lot.";

/**
 * Asks until a rated room's first game, which must be over, has been counted. Undefined if it was
 * abandoned, and so never will be.
 * @type {(room: Room, signal: AbortSignal) => Promise<RatingChanges | undefined>}
 */
export async function awaitRatingChanges({ id, game }, signal) {
  const [first] =
    game?.number === 1 ? [game] : await client.listGames(id, { signal, patience: Infinity });
  if (first?.result?.reason === "END_REASON_ABANDONED") return undefined;
  for (let wait = FIRST_PAUSE; ; wait = Math.min(2 * wait, LONGEST_PAUSE)) {
    try {
      // With no patience, an outage of ratings puts no "Reconnecting…" over a rematch.
      const changes = await client.ratingChanges(id, { signal, patience: 0, token: "" });
      if (changes) return changes;
    } catch (error) {
      if (!(error instanceof NoughtsError) || error.isLasting) throw error;
      wait = Math.max(wait, error.retryAfter ?? 0);
    }
    await pause(wait, signal);
    signal.throwIfAborted();
  }
}

/** @type {(rating: number, provisional?: boolean) => string} */
export const ratingText = (rating, provisional) => `${Math.round(rating)}${provisional ? "?" : ""}`;

/**
 * Such as `1500 → 1742? (+242)`.
 * @param {RatingChange} change
 */
export function changeText({ oldRating, newRating, provisional }) {
  // Of the rounded numbers, so that it adds up.
  const gain = Math.round(newRating) - Math.round(oldRating);
  const signed = `${gain < 0 ? "−" : "+"}${Math.abs(gain)}`;
  return `${ratingText(oldRating)} → ${ratingText(newRating, provisional)} (${signed})`;
}

/**
 * For a screen reader, which may skip arrows and question marks.
 * @param {RatingChange} change
 */
export const ownChangeInWords = ({ oldRating, newRating, provisional }) =>
  `Your rating went from ${ratingText(oldRating)} to ${ratingText(newRating)}${provisional ? ", and is provisional" : ""}.`;
