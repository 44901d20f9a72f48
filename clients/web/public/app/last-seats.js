// The names and characters that were last chosen in this browser.

import { recall, remember } from "./storage.js";

export const OWN_SEAT = "seat";
export const SHARED_SEATS = { x: "seat-x", o: "seat-o" };

/** @type {() => string | undefined} */
export const lastCharacterId = () => recall(OWN_SEAT)?.characterId;

/**
 * The name in the form becomes the player's own, so another player must not find the last one's there.
 * @param {string} [name]
 */
export const rememberName = (name) => remember(OWN_SEAT, { ...recall(OWN_SEAT), name });

export function forgetSeats() {
  for (const key of [OWN_SEAT, ...Object.values(SHARED_SEATS)]) remember(key, undefined);
}
