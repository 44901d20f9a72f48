// How far off a room's deadlines are, in milliseconds by the server's clock.

import { client } from "./player.js";

/** @param {string} [time] */
export const timeUntil = (time) => (time ? Date.parse(time) - client.serverNow() : Infinity);

/**
 * Infinite if the room closes first, as a quick match does that waits for a first move.
 * @param {import("../client/noughts.js").Room} room
 */
export function timeUntilClaim({ game, expireTime }) {
  const time = timeUntil(game?.claimableTime);
  return time < timeUntil(expireTime) ? time : Infinity;
}
