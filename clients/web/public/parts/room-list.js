// A list of the player's rooms, with whose turn it is in each.

import { roomPath } from "../app/address.js";
import { fill, html } from "../app/dom.js";
import { playerId } from "../app/player.js";
import { gameName } from "../app/variations.js";
import { other, View } from "../app/view.js";
import * as wording from "../app/wording.js";
import { seatPortrait } from "./art.js";
import { thumbnail } from "./drawings.js";

/** @import { Room } from "../client/noughts.js" */

/** @param {number} [limit] The most rooms to show. Those that wait for the player come first. */
export function roomList(limit = Infinity) {
  const element = html("ul", { class: "room-list" });
  let shownVersions = "";

  /** @param {Room[]} rooms */
  function update(rooms) {
    const views = rooms
      .map((room) => new View(room, playerId()))
      .sort((a, b) => Number(b.needsYou) - Number(a.needsYou))
      .slice(0, limit);
    const versions = views.map(({ room, you }) => `${room.id}@${room.version}/${you}`).join();
    if (versions === shownVersions) return;
    shownVersions = versions;

    const links = () => [...element.querySelectorAll("a")];
    const focused = links().find((link) => link === document.activeElement)?.href;
    fill(element, ...views.map(row));
    links()
      .find((link) => link.href === focused)
      ?.focus();
  }

  return { element, update };
}

/** @param {View} view */
function row(view) {
  const { id, rules, game, rated } = view.room;
  const offer = game?.drawOfferedBy && wording.draw(view);
  const status = [wording.status(view), offer].filter(Boolean).join(" ");
  const link = html(
    "a",
    { class: view.needsYou ? "row needs-you" : "row", href: roomPath(id) },
    seatPortrait(view.seat(other(view.you ?? "MARK_X"))),
    html(
      "span",
      { class: "row-text" },
      html("b", {}, wording.title(view)),
      html("span", {}, wording.rematch(view) ?? status),
      html("small", {}, gameName(rules), rated && game?.number === 1 && " · rated"),
      game && (game.number > 1 || !game.turn) && html("small", {}, wording.tallyLine(view)),
    ),
    game && thumbnail(rules, game.board, game.result?.line),
  );
  return html("li", {}, link);
}
