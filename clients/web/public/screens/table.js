// A room with two players in it, as they and their spectators see it.

import { disclosure, fill, heading, html, setText } from "../app/dom.js";
import { explain } from "../app/failures.js";
import { toast } from "../app/messages.js";
import { client } from "../app/player.js";
import { withMove } from "../app/squares.js";
import { every } from "../app/time.js";
import { hasMovedSince, letter } from "../app/view.js";
import * as wording from "../app/wording.js";
import { commandButtons } from "../parts/commands.js";
import { carryDisclosure, codeForm } from "../parts/device-code.js";
import { gameSummary } from "../parts/game-summary.js";
import { hints } from "../parts/hints.js";
import { gameHistory } from "../parts/history.js";
import { movePicker } from "../parts/move-picker.js";
import { pushOffer } from "../parts/push-panel.js";
import { ratingPanel } from "../parts/rating-panel.js";
import { openReplay } from "../parts/replay.js";
import { scoreboard } from "../parts/scoreboard.js";
import { sharePanel } from "../parts/share.js";
import { statusLines } from "../parts/status-lines.js";
import { findNewOpponent } from "./search.js";

/** @import { Move, Presence, Room } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

const HOW_TO_GET_A_SEAT_BACK =
  "A seat belongs to the browser that took it. Open this room there, choose “Continue on another device”, and enter the code here.";

/** @param {import("./room.js").RoomContext} context */
export function table({ view, link, onRoom, signal }) {
  /** @type {{ seen: Room, move: Move } | undefined} A move that is on its way. */
  let pending;
  /** @type {string | undefined} The answer to the player's offer of a draw. */
  let drawRefusal;
  /** @type {Presence | undefined} */
  let presence;
  const isAgainstTime = view.isQuickMatch || view.room.rules.clock !== undefined;

  const title = heading(wording.title(view));
  const score = scoreboard(view, signal);
  const board = movePicker(view.room.rules, play);
  const hint = hints({ onSuggestion: drawBoard, onFocusLost }, signal);
  const review = html("button", { onclick: openReview }, "Review game");
  const ratings = ratingPanel(view, updateWhatTimeChanges, signal);
  const status = html("p", { class: "status-line" });
  const lines = statusLines(isAgainstTime);
  const streak = html("p", { class: "pill streak" });
  const audience = html("p", { class: "hint audience" });
  const commands = commandButtons({ onRoom, onFocusLost }, signal);
  const ending = html("section", {
    class: "card ending",
    hidden: true,
    tabindex: -1,
    "aria-label": "Final score",
  });
  const history = gameHistory(signal);
  const push = pushOffer(onFocusLost, signal);
  if (hasJustJoinedSlowGame(view)) push.offer();
  const extra = view.isSeated
    ? html(
        "div",
        {},
        carryDisclosure(link, signal),
        disclosure("Let others watch", sharePanel(link)),
      )
    : disclosure("Is this your game?", codeForm(HOW_TO_GET_A_SEAT_BACK, signal));
  title.classList.add("visually-hidden");

  const side = html(
    "div",
    { class: "side" },
    html("div", { class: "buttons actions" }, hint.button, commands.element, review),
    hint.advice,
    push.element,
    ratings.element,
    streak,
    lines.claim,
    audience,
    gameSummary(view.room.rules),
    history.element,
    extra,
  );
  const element = html(
    "div",
    { class: isAgainstTime ? "table against-time" : "table" },
    title,
    score.element,
    html("div", { class: "status" }, status, lines.detail),
    ending,
    html("div", { class: "card board-card" }, board.element),
    board.aimPad,
    side,
  );

  function onFocusLost() {
    const next = commands.element.querySelector("button");
    if (view.isClosed) ending.focus();
    else if (view.room.game?.result && next) next.focus();
    else board.focus({ preventScroll: isAgainstTime && view.room.game?.moves !== undefined });
  }

  function openReview() {
    if (view.room.game) openReplay(view, view.room.game, signal).askCoach();
  }

  /** The move on its way, until the room shows what became of it. Talk of a draw does not. */
  const unconfirmed = () => (pending && isSameTurn(pending.seen, view.room) ? pending : undefined);

  /** @param {Move} move */
  async function play(move) {
    const seen = view.room;
    const sent = (pending = { seen, move });
    hint.drop();
    drawBoard();
    try {
      onRoom(await client.makeMove(seen, move.square, move.fromSquare));
    } catch (error) {
      toast(explain(error));
    } finally {
      if (pending === sent) pending = undefined;
      drawBoard();
    }
  }

  function drawBoard() {
    const { game } = view.room;
    if (!game) return;
    const toPlay = view.markToPlay && letter(view.markToPlay);
    const move = unconfirmed()?.move;
    if (move && toPlay) {
      board.update({ board: withMove(game.board, toPlay, move), latest: move });
    } else {
      const [latest, suggested] = [game.moves?.at(-1), hint.suggestion()];
      board.update({ board: game.board, line: game.result?.line, latest, suggested, toPlay });
    }
  }

  /** @type {(latest: View, latestPresence?: Presence) => void} */
  function update(latest, latestPresence) {
    holdHeight(latest);
    noteDrawRefusal(latest);
    view = latest;
    presence = latestPresence;
    element.classList.toggle("live", view.room.game?.turn !== undefined);
    score.update(view, presence);
    setText(status, wording.status(view));
    ratings.update(view);
    setText(streak, wording.streak(view));
    setText(audience, wording.audience(view, presence));
    history.update(view);
    if (view.isClosed && ending.hidden) {
      const outcome =
        view.wasCalledOff && view.room.game?.number === 1
          ? [html("p", {}, "Nobody wins or loses.")]
          : finalScore(view);
      fill(ending, ...outcome, waysOn(view));
      ending.hidden = false;
      extra.hidden = true;
    }
    updateWhatTimeChanges();
    hint.update(view);
    drawBoard();
    const wasOnReview = review === document.activeElement;
    review.hidden = !(view.room.game?.result && view.room.game.moves);
    if (wasOnReview && review.hidden) onFocusLost();
  }

  /**
   * A page that is scrolled to its end would move the board if what is under it got shorter.
   * @param {View} latest
   */
  function holdHeight({ room: { game } }) {
    const isHeld = isAgainstTime && game?.turn && game.number === view.room.game?.number;
    side.style.minHeight = isHeld ? `${side.getBoundingClientRect().height}px` : "";
  }

  /**
   * It is kept until the player moves, since the other's move may follow their no at once.
   * @param {View} latest
   */
  function noteDrawRefusal(latest) {
    if (latest.room === view.room) return;
    const { game } = latest.room;
    const isOld =
      !game?.turn || game.drawOfferedBy || hasMovedSince(game, view.room.game, latest.you);
    drawRefusal = isOld ? undefined : (wording.drawRefusal(latest, view.room) ?? drawRefusal);
  }

  function updateWhatTimeChanges() {
    const offers = wording.rematch(view) ?? wording.draw(view) ?? drawRefusal;
    const talk = offers ?? ratings.headline() ?? wording.pieces(view);
    commands.update(view, lines.update(view, presence, talk));
  }

  every(500, signal, updateWhatTimeChanges);
  return { element, update };
}

/** @param {View} view */
const hasJustJoinedSlowGame = ({ you, room: { mode, rules, game } }) =>
  mode === "ROOM_MODE_INVITE" &&
  !rules.clock &&
  you === "MARK_O" &&
  game?.number === 1 &&
  game.turn !== undefined &&
  (game.moves?.length ?? 0) < 2;

/** @type {(a: Room, b: Room) => boolean} */
const isSameTurn = ({ game: a }, { game: b }) =>
  a?.number === b?.number && a?.turn === b?.turn && a?.moves?.length === b?.moves?.length;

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
];

/** @param {View} view Of a room that has closed. */
function waysOn(view) {
  const another = html("button", { onclick: () => findNewOpponent(view) }, "New opponent");
  const home = html("a", { class: "button primary", href: "./" }, "Start a new game");
  return html("div", { class: "buttons" }, view.isQuickMatch && view.isSeated && another, home);
}
