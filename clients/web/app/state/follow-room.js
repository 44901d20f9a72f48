// Keeps the room on screen up to date: by a stream if this tab gets one, and else by asking.

import { newerRoom } from "../../public/client/noughts.js";
import { reasonOf } from "../ui/failures.js";
import { pause } from "../ui/time.js";
import { noteStreamTime } from "./deadlines.js";
import { onInbox } from "./inbox.js";
import { client } from "./player.js";
import { lastUsed, requestStream } from "./tabs.js";

/** @import { Presence, Room, RoomEvent } from "../../public/client/noughts.js" */

const POLL_INTERVAL = 2_000;
/** How often a spectator asks again for a place. */
const RETRY_INTERVAL = 2_000;

/**
 * @param {Room} first As it is on screen.
 * @param {object} listeners
 * @param {(room: Room) => void} listeners.onRoom Copies may come out of order.
 * @param {(events: RoomEvent[]) => void} listeners.onEvents Those that this tab has not heard of.
 * @param {(presence?: Presence) => void} listeners.onPresence Only a stream knows who is there.
 * @param {(error: unknown) => void} listeners.onRefusal A full room is tried again, until `onPresence`.
 * @param {() => void} listeners.onWentBack The server has lost what was shown, as by a restore.
 * @param {AbortSignal} signal
 */
export function followRoom(first, { onRoom, onEvents, onPresence, onRefusal, onWentBack }, signal) {
  const roomId = first.id;
  /** @type {Room | undefined} */
  let lastRead;
  /** Retries that show no error, since the server may still count this spectator's previous stream. */
  let quietRetries = 0;

  /** @param {Room} room From the stream or a poll, which by themselves never go back. */
  function onRead(room) {
    const wentBack = lastRead && newerRoom(room, lastRead) !== room;
    lastRead = room;
    if (wentBack) onWentBack();
    else onRoom(room);
  }

  /** @param {AbortSignal} signal */
  async function stream(signal) {
    const options = { afterVersion: (lastRead ?? first).version, signal };
    for await (const { room, events, presence } of client.watchRoom(roomId, options)) {
      noteStreamTime();
      quietRetries = 2;
      if (room) onRead(room);
      if (events) onEvents(events);
      if (presence) onPresence(presence);
    }
  }

  /** @param {AbortSignal} signal */
  async function poll(signal) {
    const options = { signal, patience: Infinity, outwaitLimits: true };
    onPresence(undefined);
    while (!signal.aborted) {
      const { room } = await client.getRoom(roomId, options);
      if (room.version !== (lastRead ?? first).version) onEvents([room.lastEvent]);
      onRead(room);
      if (room.status === "ROOM_STATUS_CLOSED") return;
      await pause(POLL_INTERVAL, signal);
    }
  }

  /** @type {(job: typeof poll) => (signal: AbortSignal) => void} */
  const reporting = (job) => async (signal) => {
    while (!signal.aborted) {
      try {
        return await job(signal);
      } catch (error) {
        const isFull = reasonOf(error) === "TOO_MANY_SPECTATORS";
        if (!signal.aborted && (!isFull || quietRetries-- <= 0)) onRefusal(error);
        if (!isFull) return;
      }
      await pause(RETRY_INTERVAL, signal);
    }
  };
  // A stream shows the player as online, and the server sends no notice to one who is.
  const priority = () => (document.hidden ? undefined : lastUsed());
  requestStream("room", { priority, stream: reporting(stream), fallback: reporting(poll) }, signal);

  // The inbox brings a player's own rooms at once, even to a tab that has no stream.
  // What it knew before this room was read is no news, and after a restore would be wrong.
  let isNews = false;
  onInbox((rooms) => isNews && rooms.filter(({ id }) => id === roomId).forEach(onRoom), signal);
  isNews = true;
}
