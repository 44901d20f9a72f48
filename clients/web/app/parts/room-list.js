// A list of the player's rooms, with what has happened in each.

import { gameName } from "../game/variations.js";
import { other, View } from "../game/view.js";
import * as wording from "../game/wording.js";
import { roomPath } from "../state/address.js";
import { timeUntil, timeUntilClaim } from "../state/deadlines.js";
import { playerId } from "../state/player.js";
import { classes } from "../ui/elements.js";
import { html, redrawIn } from "../ui/render.js";
import { facts, language, sentences, t } from "../ui/words.js";
import { seatPortrait } from "./art.js";
import { thumbnail } from "./drawings.js";

/** @import { Room } from "../../public/client/noughts.js" */

/** How soon a claim shows in a list that nothing else draws again. */
const LONGEST_UNCHECKED = 60_000;

/**
 * Those that wait for the player come first.
 * @type {(rooms: Room[], limit?: number) => import("../ui/render.js").Description}
 */
export function roomList(rooms, limit = Infinity) {
  const dates = new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle: "short" });
  const rows = rooms
    .map((room) => new View(room, playerId()))
    .map((view) => ({ view, claim: claimNews(view) }))
    .map(({ view, claim }) => ({ view, claim, isUrgent: view.needsYou || Boolean(claim) }))
    .sort((a, b) => Number(b.isUrgent) - Number(a.isUrgent))
    .slice(0, limit);
  return html(
    "ul",
    { class: "room-list" },
    rows.map((it) => row(it, dates)),
  );
}

/**
 * A win that the player can claim, or one that they can soon lose by not moving.
 * @param {View} view
 */
function claimNews(view) {
  const untilForfeit = timeUntil(view.room.game?.forfeitTime);
  const left = Math.min(timeUntilClaim(view.room), untilForfeit);
  const news =
    untilForfeit < Infinity
      ? view.markToPlay && wording.turnLimit(view, left)
      : (left <= 0 || view.markToPlay) && wording.claim(view, left);
  if (left > 0 && left < Infinity) redrawIn(Math.min(left, news ? 1000 : LONGEST_UNCHECKED));
  return news;
}

/** @type {(room: { view: View, claim?: string | false, isUrgent: boolean }, dates: Intl.DateTimeFormat) => import("../ui/render.js").Description} */
function row({ view, claim, isUrgent }, dates) {
  const { id, rules, game, rated, createTime } = view.room;
  const status = sentences(
    wording.status(view),
    wording.isResultTheNews(view) && wording.closing(view),
    game?.drawOfferedBy && wording.draw(view),
    wording.rematch(view),
    claim,
  );
  const link = html(
    "a",
    { class: classes("row", isUrgent && "needs-you"), href: roomPath(id) },
    seatPortrait(view.seat(other(view.you ?? "MARK_X"))),
    html(
      "span",
      { class: "row-text" },
      html("b", {}, wording.title(view)),
      html("span", {}, status),
      html("small", {}, facts(gameName(rules), rated && view.isBeforeRematch && t("game-rated"))),
      game && (game.number > 1 || !game.turn) && html("small", {}, wording.tallyLine(view)),
      // The end of the id is the end of the link that was sent.
      html("small", { translate: "no" }, facts(dates.format(Date.parse(createTime)), id.slice(-4))),
    ),
    game &&
      thumbnail(rules, game.board, { line: game.result?.line, smallBoards: game.smallBoards }),
  );
  return html("li", { key: id }, link);
}
