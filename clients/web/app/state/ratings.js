// Asking what a game did to ratings.

import { NoughtsError } from "../../public/client/noughts.js";
import { pause } from "../ui/time.js";
import { client } from "./player.js";

/** @import { RatingChanges } from "../../public/client/noughts.js" */

const FIRST_PAUSE = 250;
const MAX_PAUSE = 15_000;

/**
 * Asks until a room's rated game or match, which must be over, has been counted. Undefined if it was
 * abandoned, and so never will be.
 * @type {(view: import("../game/view.js").View, signal: AbortSignal) => Promise<RatingChanges | undefined>}
 */
export async function awaitRatingChanges({ room, isBeforeRematch }, signal) {
  const { id, game } = room;
  const token = room.private ? undefined : "";
  const [rated] = isBeforeRematch
    ? [game]
    : await client.listGames(id, { signal, patience: Infinity });
  if (rated?.result?.reason === "END_REASON_ABANDONED") return undefined;
  for (let wait = FIRST_PAUSE; ; wait = Math.min(2 * wait, MAX_PAUSE)) {
    try {
      // With no patience, an outage of ratings puts no "Reconnecting…" over a rematch.
      const changes = await client.ratingChanges(id, { signal, patience: 0, token });
      if (changes) return changes;
    } catch (error) {
      if (!(error instanceof NoughtsError) || error.isLasting) throw error;
      wait = Math.max(wait, error.retryAfter ?? 0);
    }
    await pause(wait, signal);
    signal.throwIfAborted();
  }
}
