// The tab's title and icon, which tell of the games that want a look.

import { byId, fill, html } from "./dom.js";
import { onInbox } from "./inbox.js";
import { onPlayerChange, playerId } from "./player.js";
import { hearOtherTabs, tellOtherTabs } from "./tabs.js";
import { View } from "./view.js";

/** @import { Room } from "../client/noughts.js" */

/** The news that cannot wait, most urgent first. */
const URGENT = /** @type {const} */ (["Opponent found", "Your turn"]);

let screenTitle = "";
/** @type {View[]} */
let views = [];
/** @type {Set<string>} The games that this tab knew of while they were being played. */
const followedGames = new Set();
/** @type {Set<string>} The new matches and the endings that have been on screen in some tab. */
const seen = new Set();

/** @param {Room} room */
const gameKey = (room) => `${room.id}/${room.game?.number}`;

export function startAttention() {
  hearOtherTabs("seen", (key) => {
    seen.add(key);
    render();
  });
  onPlayerChange(() => {
    views = [];
    followedGames.clear();
    seen.clear();
    render();
  });
  onInbox((rooms) => {
    views = rooms.map((room) => new View(room, playerId()));
    for (const room of rooms) if (room.game?.turn) followedGames.add(gameKey(room));
    render();
  });
}

/** @param {string} title */
export function setTitle(title) {
  screenTitle = title;
  render();
}

/** @param {Room} room As it is on screen. */
export function noteShown(room) {
  const key = room.game?.result ? gameKey(room) : room.id;
  if (document.hidden || seen.has(key)) return;
  seen.add(key);
  tellOtherTabs("seen", key);
  render();
}

/** @param {View} view */
export const isUnseenMatch = ({ room, isNewMatch }) => isNewMatch && !seen.has(room.id);

/** @param {View} view */
function newsOf(view) {
  const { room, needsYou } = view;
  if (isUnseenMatch(view)) return "Opponent found";
  if (view.isOfferedDraw) return "Draw?";
  if (needsYou) return room.game?.turn ? "Your turn" : "Rematch?";
  // A last move makes it nobody's turn, and is news all the same.
  const isUnseen = followedGames.has(gameKey(room)) && !seen.has(gameKey(room));
  return room.game?.result && isUnseen ? "Game over" : undefined;
}

function render() {
  const news = views.map(newsOf).filter(Boolean);
  const headline = URGENT.find((urgent) => news.includes(urgent)) ?? news[0];
  const parts = [headline && `(${news.length}) ${headline}`, screenTitle, "Noughts"];
  document.title = parts.filter(Boolean).join(" · ");

  const icon = headline ? "icon-news.svg" : "icon.svg";
  if (byId("icon").getAttribute("href") !== icon) byId("icon").setAttribute("href", icon);

  const count = byId("waiting-count");
  count.hidden = !headline;
  fill(count, String(news.length), html("span", { class: "visually-hidden" }, " with news"));
}
