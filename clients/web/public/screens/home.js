// The first screen: the games under way, and the ways to start one.

import { fill, heading, html } from "../app/dom.js";
import { explain } from "../app/failures.js";
import { onInbox } from "../app/inbox.js";
import { client, despiteBadToken } from "../app/player.js";
import { CLASSIC } from "../app/variations.js";
import { illustration, portrait } from "../parts/art.js";
import { boardPicture } from "../parts/board.js";
import { roomList } from "../parts/room-list.js";

/** @import { Opponent } from "../client/noughts.js" */

const ROOMS_SHOWN = 3;

/** @param {AbortSignal} signal */
export function homeScreen(signal) {
  const content = html(
    "div",
    { class: "home" },
    hero(),
    yourGames(signal),
    html(
      "section",
      {},
      html("h2", {}, "Play a friend"),
      html(
        "div",
        { class: "ways" },
        way("invite", "Invite a friend", "Send a link, then play at your own pace."),
        way("shared", "Pass and play", "Take turns on this device."),
      ),
    ),
    html(
      "section",
      {},
      html("h2", {}, "Quick match"),
      html(
        "div",
        { class: "ways" },
        way("stranger", "Play a stranger", "Meet whoever else is looking for a game."),
        way("leaderboard", "Leaderboard", "See who leads in rated games."),
      ),
    ),
    opponents(signal),
    html(
      "section",
      {},
      html("h2", {}, "On any device"),
      way(
        "player",
        "Your player",
        "Set your name, carry your games to another device, or export or delete them.",
      ),
    ),
  );
  return { title: "", content };
}

function hero() {
  return html(
    "div",
    { class: "hero" },
    html(
      "div",
      {},
      heading("Three in a row. ", html("em", {}, "Your move.")),
      html("p", {}, "Tic-tac-toe with a friend, a stranger or a computer. No account, no hurry."),
    ),
    html(
      "div",
      { class: "card" },
      boardPicture(CLASSIC, { board: "O.X.X.X.O", line: [2, 4, 6] }).element,
    ),
  );
}

/** @param {AbortSignal} signal */
function yourGames(signal) {
  const list = roomList(ROOMS_SHOWN);
  const more = html("a", { href: "./#/games" });
  const title = html("div", { class: "section-title" }, html("h2", {}, "Your games"), more);
  const section = html("section", { hidden: true }, title, list.element);
  onInbox((rooms) => {
    section.hidden = rooms.length === 0;
    more.hidden = rooms.length <= ROOMS_SHOWN;
    more.textContent = `See all ${rooms.length}`;
    list.update(rooms);
  }, signal);
  return section;
}

/** @type {(route: Parameters<typeof illustration>[0], title: string, text: string) => HTMLElement} */
const way = (route, title, text) =>
  html(
    "a",
    { class: `card choice ${route}`, href: `./#/${route}` },
    illustration(route),
    html("div", {}, html("h3", {}, title), html("p", {}, text)),
  );

/**
 * Filled in when the list comes, so that the rest of the screen works without that service.
 * @param {AbortSignal} signal
 */
function opponents(signal) {
  const cards = html("div", { class: "opponents" });
  const section = html("section", {}, html("h2", {}, "Play the computer"), cards);
  despiteBadToken(() => client.listOpponents({ signal, patience: Infinity })).then(
    (opponents) => {
      fill(cards, ...opponents.map(opponentCard));
      section.hidden = opponents.length === 0;
    },
    (error) => signal.aborted || fill(cards, html("p", { class: "note" }, explain(error))),
  );
  return section;
}

/** @param {Opponent} opponent */
function opponentCard({ id, name, difficulty, description }) {
  const level = difficulty.replace("DIFFICULTY_", "").toLowerCase();
  return html(
    "a",
    { class: "card choice", href: `./#/computer/${encodeURIComponent(id)}` },
    portrait(id),
    html(
      "div",
      {},
      html("h3", {}, html("bdi", {}, name), " ", html("span", { class: `level ${level}` }, level)),
      html("p", {}, description),
    ),
  );
}
