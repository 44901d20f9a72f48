// Keeps the player online in a live match while they are elsewhere in the app, or the tab is hidden.
// With no stream on its room, they could be claimed against after a minute.

import { client } from "./player.js";
import { requestStream } from "./tabs.js";

let current = { key: "", ending: new AbortController() };

/** @type {(roomId: string | undefined, isOnScreen: boolean) => void} */
export function stayPresentIn(roomId, isOnScreen) {
  const key = `${roomId}/${isOnScreen}`;
  if (key === current.key) return;
  current.ending.abort();
  current = { key, ending: new AbortController() };
  if (!roomId) return;

  /** @param {AbortSignal} signal */
  const drain = async (signal) => {
    const news = client.watchRoom(roomId, { signal });
    while (!(await news.next()).done);
  };
  // A room that is in view has its own stream, and the inbox tells of any failure.
  const priority = () => (isOnScreen && !document.hidden ? undefined : 0);
  const stream = (/** @type {AbortSignal} */ signal) => drain(signal).catch(() => {});
  requestStream("presence", { priority, stream, fallback() {} }, current.ending.signal);
}
