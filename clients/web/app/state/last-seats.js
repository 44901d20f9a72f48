// The names and characters that a player last chose. They fill that player's next form, and no other.

import { recallOf, rememberOf } from "./known-players.js";
import { playerId } from "./player.js";

/** @typedef {{ name?: string, characterId?: string }} SeatChoice */

export const OWN_SEAT = "seat";
/** Apart from the rest, so that a name that was typed for a friend is never offered to a stranger. */
export const STRANGER_SEAT = "seat-stranger";
export const SHARED_SEATS = { x: "seat-x", o: "seat-o" };

/** @type {(key: string) => SeatChoice} */
export function lastSeat(key) {
  const last = recallOf(playerId(), key);
  if (last || key !== STRANGER_SEAT) return last ?? {};
  return { characterId: lastSeat(OWN_SEAT).characterId };
}

/** @type {(key: string, seat: SeatChoice) => void} */
export const rememberSeat = (key, seat) => rememberOf(playerId(), key, seat);
