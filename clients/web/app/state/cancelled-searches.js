// Calls off a match that was made for a search which the player had already cancelled, so that the
// stranger is not left waiting.

import { newRequestId } from "../../public/client/noughts.js";
import { View } from "../game/view.js";
import { pause } from "../ui/time.js";
import { isUnseenMatch } from "./attention.js";
import { inboxRooms, onInbox } from "./inbox.js";
import { client, onPlayerChange, playerId } from "./player.js";
import { onBroadcast, broadcast } from "./tabs.js";

/** @typedef {{ requestId: string, isOver?: boolean, roomId?: string }} SearchNews */

/** While a room is still being made, any search of the player's is given it, even one that asks. */
const SETTLING_TIME = 1_000;
/** A search that was paired gives its room straight after its first message. */
const ANSWER_TIME = 5_000;
const SEARCHES_KEPT = 3;

/** @type {string[]} The request ids of this tab's latest cancelled searches. */
let cancelled = [];
/** @type {string | undefined} That of the search which is under way, in whichever tab. */
let underWay;
/** @type {Set<string | undefined>} The rooms of searches that were not cancelled. */
const wanted = new Set();
/** @type {AbortController | undefined} */
let asking;

export function startCancelledSearches() {
  onBroadcast("search", hear);
  onInbox(check);
  onPlayerChange(() => {
    cancelled = [];
    asking?.abort();
  });
}

/**
 * To be told as a search begins and as it ends.
 * @type {(news: SearchNews, wasCancelled?: boolean) => void}
 */
export function noteSearch(news, wasCancelled) {
  if (wasCancelled) cancelled = [...cancelled, news.requestId].slice(-SEARCHES_KEPT);
  broadcast("search", news);
  hear(news);
}

/** @param {SearchNews} news */
function hear({ requestId, isOver, roomId }) {
  if (!isOver) underWay = requestId;
  else if (underWay === requestId) underWay = undefined;
  wanted.add(roomId);
  // Checking a cancelled search calls FindMatch, and a player may have only one search open.
  if (underWay) asking?.abort();
  check();
}

const unwantedMatches = () =>
  inboxRooms().filter((room) => !wanted.has(room.id) && isUnseenMatch(new View(room, playerId())));

async function check() {
  const isDue = () => !underWay && cancelled.length > 0 && unwantedMatches().length > 0;
  if (asking || !isDue()) return;
  const { signal } = (asking = new AbortController());
  await pause(SETTLING_TIME, signal);
  const asked = cancelled;
  if (!signal.aborted && isDue()) {
    // If this fails, the player is still led to the match, and it ends by itself in 30 seconds.
    await Promise.allSettled(asked.map((requestId) => callOffMatchOf(requestId, signal)));
    if (!signal.aborted) cancelled = cancelled.filter((id) => !asked.includes(id));
  }
  asking = undefined;
  check();
}

/**
 * The match may be from another device's search, and only the server knows: a request id that was
 * paired gives its room again. One that was not searches anew, in a pool where it meets nobody.
 * @type {(requestId: string, signal: AbortSignal) => Promise<void>}
 */
async function callOffMatchOf(requestId, signal) {
  const suspects = unwantedMatches();
  const searching = new AbortController();
  const options = { signal: searching.signal };
  signal.addEventListener("abort", () => searching.abort());
  for await (const { room } of client.findMatch({ requestId, pool: newRequestId() }, options)) {
    const isAmong = (/** @type {{ id: string }[]} */ rooms) =>
      rooms.some(({ id }) => id === room?.id);
    if (!room) setTimeout(() => searching.abort(), ANSWER_TIME);
    else if (isAmong(suspects) && isAmong(unwantedMatches())) await client.closeRoom(room.id);
  }
}
