// Which games want a look, for the tab's title and icon and the count beside Games.

import { View } from "../game/view.js";
import { redraw } from "../ui/render.js";
import { inboxRooms, onInbox } from "./inbox.js";
import { recallOf, rememberOf } from "./known-players.js";
import { onPlayerChange, playerId } from "./player.js";
import { onBroadcast, broadcast } from "./tabs.js";

/** @import { Room } from "../../public/client/noughts.js" */

/** Ids of messages, most urgent first. */
const NEWS = ["news-match", "news-turn", "news-draw", "news-rematch", "news-over"];
const RESULTS_KEPT = 100;

/** @type {Set<string>} The games that this tab knew of while they were being played. */
const followedGames = new Set();
/** @type {Set<string>} The new matches and the endings that have been on screen in some tab. */
const seen = new Set();

/** @param {Room} room */
const gameKey = (room) => `${room.id}/${room.game?.number}`;

/** @type {() => string[]} */
const storedResults = () => recallOf(playerId(), "seen-results") ?? [];

export function startAttention() {
  onBroadcast("seen", (key) => {
    seen.add(key);
    redraw();
  });
  onPlayerChange(() => {
    followedGames.clear();
    seen.clear();
  });
  onInbox((rooms) => {
    for (const room of rooms) if (room.game?.turn) followedGames.add(gameKey(room));
  });
}

/** @param {View} view As it is on screen. */
export function noteShown({ room, you }) {
  const key = room.game?.result ? gameKey(room) : room.id;
  if (document.hidden || seen.has(key)) return;
  seen.add(key);
  broadcast("seen", key);
  if (!you || !room.game?.result) return;
  rememberOf(playerId(), "seen-results", [...storedResults(), key].slice(-RESULTS_KEPT));
}

/** @param {View} view */
export const isUnseenMatch = ({ room, isNewMatch }) => isNewMatch && !seen.has(room.id);

/** @param {Room} room Whether its last game's end has been on this device's screen. */
export const hasSeenResult = (room) => storedResults().includes(gameKey(room));

/** How many games have news, and the id of the message for the most urgent. */
export function news() {
  /** @type {string[]} */
  const all = inboxRooms().flatMap((room) => newsOf(new View(room, playerId())) ?? []);
  return { count: all.length, headline: NEWS.find((id) => all.includes(id)) };
}

/** @param {View} view */
function newsOf(view) {
  const { room, needsYou } = view;
  if (isUnseenMatch(view)) return "news-match";
  if (view.isOfferedDraw) return "news-draw";
  if (needsYou) return room.game?.turn || view.isInSeries ? "news-turn" : "news-rematch";
  // A last move makes it nobody's turn, and is news all the same.
  const isUnseen = followedGames.has(gameKey(room)) && !seen.has(gameKey(room));
  return room.game?.result && isUnseen ? "news-over" : undefined;
}
