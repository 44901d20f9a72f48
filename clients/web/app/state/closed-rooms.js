// The player's closed rooms, which the inbox leaves out.

import { View } from "../game/view.js";
import { isResultTheNews } from "../game/wording.js";
import { explain } from "../ui/failures.js";
import { redraw } from "../ui/render.js";
import { hasSeenResult } from "./attention.js";
import { onInbox } from "./inbox.js";
import { client, playerId } from "./player.js";

/** @import { Room } from "../../public/client/noughts.js" */

/** They pile up for ever, so only this many of the newest rooms are looked at unasked. */
const RECENT_ROOMS = 30;
/** An older result is no news, even on a device that has not shown it. */
const NEWS_TIME = 14 * 24 * 60 * 60 * 1000;

/** @param {AbortSignal} signal Until when they are kept up to date. */
export function closedRooms(signal) {
  /** @type {Room[]} */
  let rooms = [];
  let [wantsAll, hasAll, problem] = [false, false, ""];
  let loading = new AbortController();
  /** @type {string[] | undefined} */
  let openIds;

  signal.addEventListener("abort", () => loading.abort());
  onInbox((open) => {
    const ids = open.map(({ id }) => id);
    if (playerId() && (!openIds || openIds.some((id) => !ids.includes(id)))) load();
    openIds = ids;
  }, signal);

  async function load() {
    loading.abort();
    const { signal } = (loading = new AbortController());
    const limit = wantsAll ? Infinity : RECENT_ROOMS;
    try {
      const options = { signal, patience: Infinity, outwaitLimits: true };
      const listed = await client.listRooms({ includeClosed: true, limit, ...options });
      rooms = listed.filter(({ status }) => status === "ROOM_STATUS_CLOSED");
      [hasAll, problem] = [listed.length < limit, ""];
    } catch (error) {
      if (!signal.aborted) problem = explain(error);
    }
    redraw();
  }

  return {
    state: () => ({ all: hasAll ? rooms : undefined, problem }),
    /** @param {boolean} isWanted */
    wantAll(isWanted) {
      wantsAll = isWanted;
      if (wantsAll && (!hasAll || problem)) load();
    },
    /** The rooms that the other player closed after a game whose end this device has not shown. */
    unseenResults: () =>
      rooms
        .filter((room) => Date.now() - Date.parse(room.closeTime ?? "") < NEWS_TIME)
        .filter((room) => isResultTheNews(new View(room, playerId())) && !hasSeenResult(room)),
  };
}
