// A room with two players in it, as they and their spectators see it.

import { fill, heading, html, setText } from "../app/dom.js";
import { announce, explain, toast } from "../app/notices.js";
import { client } from "../app/player.js";
import { every } from "../app/time.js";
import { letter } from "../app/view.js";
import * as wording from "../app/wording.js";
import { playableBoard } from "../parts/board.js";
import { commandButtons, timeUntilClaim } from "../parts/commands.js";
import { gameHistory } from "../parts/history.js";
import { scoreboard } from "../parts/scoreboard.js";
import { sharePanel } from "../parts/share.js";

/** @import { Presence, Room } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

/** @param {import("./room.js").RoomContext} context */
export function table({ view, link, onRoom, signal }) {
  /** @type {{ seen: Room, square: number } | undefined} A move that is on its way. */
  let pending;

  const title = heading(wording.title(view));
  const score = scoreboard(view);
  const board = playableBoard(view.room.rules, play);
  const status = html("p", { class: "status-line" });
  const detail = html("p", { class: "status-detail" });
  const streak = html("p", { class: "pill streak" });
  const claim = html("p", { class: "hint", role: "timer" });
  const audience = html("p", { class: "hint audience" });
  const commands = commandButtons({ onRoom, onFocusLost }, signal);
  const ending = html("section", {
    class: "card ending",
    hidden: true,
    tabindex: -1,
    "aria-label": "Final score",
  });
  const history = gameHistory(signal);
  const extra = view.isSeated
    ? disclosure("Let others watch", sharePanel(link))
    : disclosure(
        "Is this your game?",
        html("p", {}, "A seat belongs to the browser that took it. Open this link there to play."),
      );
  title.classList.add("visually-hidden");

  const element = html(
    "div",
    { class: "table" },
    title,
    score.element,
    html("div", { class: "status" }, status, detail),
    ending,
    html("div", { class: "card board-card" }, board.element),
    html(
      "div",
      { class: "side" },
      commands.element,
      streak,
      claim,
      audience,
      history.element,
      extra,
    ),
  );

  function onFocusLost() {
    const next = commands.element.querySelector("button");
    if (view.isClosed) ending.focus();
    else if (view.room.game?.result && next) next.focus();
    else board.focus();
  }

  /** The move on its way, until the room shows what became of it. */
  const unconfirmed = () => (pending?.seen.version === view.room.version ? pending : undefined);

  /** @param {number} square */
  async function play(square) {
    const seen = view.room;
    if (unconfirmed() || !view.holds(seen.game?.turn) || seen.game?.board[square] !== ".") return;
    const move = (pending = { seen, square });
    drawBoard();
    try {
      onRoom(await client.makeMove(seen, square));
    } catch (error) {
      toast(explain(error));
    } finally {
      if (pending === move) pending = undefined;
      drawBoard();
    }
  }

  function drawBoard() {
    const { game } = view.room;
    if (!game) return;
    const mark = game.turn && view.holds(game.turn) ? letter(game.turn) : undefined;
    const square = unconfirmed()?.square;
    if (square === undefined) {
      const latest = game.moves?.at(-1)?.square;
      board.update({ board: game.board, line: game.result?.line, latest, toPlay: mark });
    } else {
      const withMove = game.board.slice(0, square) + mark + game.board.slice(square + 1);
      board.update({ board: withMove, latest: square });
    }
  }

  /** @type {(latest: View, presence?: Presence) => void} */
  function update(latest, presence) {
    view = latest;
    score.update(view, presence);
    setText(status, wording.status(view));
    setText(detail, wording.rematch(view));
    setText(streak, wording.streak(view));
    setText(audience, wording.audience(view, presence));
    drawBoard();
    history.update(view);
    if (view.isClosed && ending.hidden) {
      fill(ending, ...finalScore(view));
      ending.hidden = false;
      extra.hidden = true;
    }
    updateWhatTimeChanges();
  }

  function updateWhatTimeChanges() {
    setText(claim, wording.claim(view, timeUntilClaim(view.room)));
    commands.update(view);
  }

  every(500, signal, () => {
    const before = claim.textContent;
    updateWhatTimeChanges();
    const hasJustRunOut = claim.textContent !== before && timeUntilClaim(view.room) <= 0;
    if (hasJustRunOut) announce(claim.textContent ?? "");
  });
  return { element, update };
}

/** @param {View} view */
const finalScore = (view) => [
  html("h2", {}, "Final score"),
  html(
    "dl",
    {},
    ...wording
      .tally(view)
      .map(([label, count]) =>
        html("div", {}, html("dt", {}, label), html("dd", {}, String(count))),
      ),
  ),
  html("a", { class: "button primary", href: "./" }, "Start a new game"),
];

/** @type {(summary: string, content: HTMLElement) => HTMLElement} */
const disclosure = (summary, content) => html("details", {}, html("summary", {}, summary), content);
