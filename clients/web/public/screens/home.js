// The first screen: the games under way, and the ways to start one.

import { fill, heading, html } from "../app/dom.js";
import { onInbox } from "../app/inbox.js";
import { explain } from "../app/notices.js";
import { client, despiteBadToken } from "../app/player.js";
import { portrait } from "../parts/art.js";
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
        way(
          "invite",
          ["marlow", "tansy"],
          "Invite a friend",
          "Send a link, then play at your own pace.",
        ),
        way("shared", ["juniper", "mochi"], "Pass and play", "Take turns on this device."),
      ),
    ),
    html("section", {}, html("h2", {}, "Play the computer"), opponents(signal)),
  );
  return { title: "", content };
}

function hero() {
  const rules = { width: 3, height: 3, lineLength: 3 };
  return html(
    "div",
    { class: "hero" },
    html(
      "div",
      {},
      heading("Three in a row. ", html("em", {}, "Your move.")),
      html("p", {}, "Tic-tac-toe with a friend or a computer. No account, no hurry."),
    ),
    html(
      "div",
      { class: "card" },
      boardPicture(rules, { board: "O.X.X.X.O", line: [2, 4, 6] }).element,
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

/** @type {(route: string, faces: string[], title: string, text: string) => HTMLElement} */
const way = (route, faces, title, text) =>
  html(
    "a",
    { class: `card choice ${route}`, href: `./#/${route}` },
    html("span", { class: "pair" }, ...faces.map(portrait)),
    html("div", {}, html("h3", {}, title), html("p", {}, text)),
  );

/**
 * Filled in when the list comes, so that the rest of the screen works without that service.
 * @param {AbortSignal} signal
 */
function opponents(signal) {
  const element = html("div", { class: "opponents" });
  despiteBadToken(() => client.listOpponents({ signal, patience: Infinity })).then(
    (opponents) => fill(element, ...opponents.map(opponentCard)),
    (error) => signal.aborted || fill(element, html("p", { class: "note" }, explain(error))),
  );
  return element;
}

/** @param {Opponent} opponent */
function opponentCard({ id, name, difficulty, description }) {
  const level = difficulty.replace("DIFFICULTY_", "").toLowerCase();
  return html(
    "a",
    { class: "card choice", href: `./#/computer/${id}` },
    portrait(id),
    html(
      "div",
      {},
      html("h3", {}, name, " ", html("span", { class: `level ${level}` }, level)),
      html("p", {}, description),
    ),
  );
}
