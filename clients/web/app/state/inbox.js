// The player's open rooms. One tab streams them, and passes them on to the others.

import { explain, reasonOf } from "../ui/failures.js";
import { redraw } from "../ui/render.js";
import { pause } from "../ui/time.js";
import { noteStreamTime } from "./deadlines.js";
import { client, onPlayerChange, playerId } from "./player.js";
import { onBroadcast, broadcast, requestStream } from "./tabs.js";

/** @import { Room } from "../../public/client/noughts.js" */

/** Longer than the time between heartbeats, so a tab that is kept informed never asks. */
const POLL_INTERVAL = 20_000;

const changes = new EventTarget();
/** @type {Room[] | undefined} */
let rooms;
/** Why the rooms cannot be had just now. */
let problem = "";
let following = new AbortController();

/**
 * Tells of all the open rooms, as soon as they are known and whenever there is news.
 * @type {(listener: (rooms: Room[]) => void, signal?: AbortSignal) => void}
 */
export function onInbox(listener, signal) {
  const tell = () => rooms && listener(rooms);
  changes.addEventListener("change", tell, { signal });
  tell();
}

/** The open rooms as they were last heard of. */
export const inboxRooms = () => rooms ?? [];

export const inboxState = () => ({ isKnown: rooms !== undefined, problem });

export function startInbox() {
  onPlayerChange(follow);
  follow();
}

function follow() {
  following.abort();
  following = new AbortController();
  // They were another player's.
  rooms = undefined;
  if (!playerId()) return publish([]);
  // A hidden tab may be frozen at any moment, so a visible one is preferred.
  const priority = () => (document.hidden ? 0 : 1);
  requestStream(
    "inbox",
    { priority, stream: retrying(stream), fallback: retrying(listen) },
    following.signal,
  );
}

/** @param {AbortSignal} signal */
async function stream(signal) {
  for await (const rooms of client.watchInbox({ signal })) {
    noteStreamTime();
    publish(rooms);
    broadcast("inbox", { player: playerId(), rooms });
  }
}

/**
 * Polls only while nothing is passed on, as when the streaming tab has another player.
 * @param {AbortSignal} signal
 */
async function listen(signal) {
  let hasHeard = false;
  const hear = (/** @type {{ player: string, rooms: Room[] }} */ inbox) => {
    if (inbox.player !== playerId()) return;
    hasHeard = true;
    publish(inbox.rooms);
  };
  onBroadcast("inbox", hear, signal);
  const options = { signal, patience: Infinity, outwaitLimits: true };
  while (!signal.aborted) {
    const listed = hasHeard ? undefined : await client.listRooms(options);
    if (listed && !hasHeard) publish(listed);
    hasHeard = false;
    await pause(POLL_INTERVAL, signal);
  }
}

/** @type {(job: (signal: AbortSignal) => Promise<void>) => (signal: AbortSignal) => void} */
const retrying = (job) => async (signal) => {
  while (!signal.aborted) {
    await job(signal).catch((error) => {
      if (signal.aborted || reasonOf(error) === "TOKEN_INVALID") return;
      problem = explain(error);
      redraw();
    });
    await pause(POLL_INTERVAL, signal);
  }
};

/** @param {Room[]} latest */
function publish(latest) {
  [rooms, problem] = [latest, ""];
  changes.dispatchEvent(new Event("change"));
  redraw();
}
