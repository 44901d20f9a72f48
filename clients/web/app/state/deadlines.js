// How far off a room's deadlines are, in milliseconds by the clock that its streams tell.
//
// No other clock will do: a room's times can be ahead of both the device's and `GetServerInfo`'s.
// Tabs pass the time on, since some have no stream.

import { redraw } from "../ui/render.js";
import { client } from "./player.js";
import { onBroadcast, broadcast } from "./tabs.js";

/** @import { Presence, Room } from "../../public/client/noughts.js" */

let offset = -Infinity;

/** Minus infinity until a stream has told the time, so that no deadline is near. */
export const roomNow = () => performance.now() + offset;

export function startDeadlines() {
  onBroadcast("time", (lead) => {
    offset = Date.now() + lead - performance.now();
    redraw();
  });
  onBroadcast("time?", shareTime);
  broadcast("time?", undefined);
}

/** To be called at each message of a room's or the inbox's stream. */
export function noteStreamTime() {
  offset = client.serverNow() - performance.now();
  shareTime();
  redraw();
}

/** As a lead over the device's clock, which is still right if the other tab hears it late. */
const shareTime = () => offset > -Infinity && broadcast("time", roomNow() - Date.now());

/** @param {string} [time] */
export const timeUntil = (time) => (time ? Date.parse(time) - roomNow() : Infinity);

/**
 * Infinite if the room closes first, as a quick match does that waits for a first move.
 * @type {(room: Room, presence?: Presence) => number}
 */
export function timeUntilClaim({ game, expireTime }, presence) {
  // Presence can be a second behind the room, and so be about the turn before.
  const isBack = game?.turn === "MARK_X" ? presence?.xOnline : presence?.oOnline;
  const leaver = isBack || !game?.turn ? undefined : presence?.claimableTime;
  const time = Math.min(timeUntil(game?.claimableTime), timeUntil(leaver));
  return time < timeUntil(expireTime) ? time : Infinity;
}
