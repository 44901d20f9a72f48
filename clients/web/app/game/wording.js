// A room in words, from one visitor's side.

import { millisecondsIn } from "../../public/client/noughts.js";
import { facts, isolated, sentences, t } from "../ui/words.js";
import { countdown } from "./durations.js";
import { coordinates, piecesInHand, smallBoardsOf } from "./squares.js";
import { marksVanish } from "./variations.js";
import { hasMovedSince, letter, MARKS, moverOf, other } from "./view.js";

/** @import { EndReason, Game, Mark, Presence, Room, RoomEvent, Rules } from "../../public/client/noughts.js" */
/** @import { View } from "./view.js" */

/** A player is told that the game could be claimed from them only when that is near. */
export const WARNING_TIME = 60 * 60 * 1000;

/** @type {Partial<Record<EndReason, string>>} Ids of messages. */
const DRAWS = {
  END_REASON_ABANDONED: "result-abandoned",
  END_REASON_AGREEMENT: "result-agreement",
  END_REASON_BOARD_FULL: "result-board-full",
  END_REASON_REPETITION: "result-repetition",
  END_REASON_MOVE_LIMIT: "result-move-limit",
  END_REASON_RULING: "result-ruled-draw",
  END_REASON_TIMEOUT_DRAW: "result-timeout-draw",
};

/** @type {Partial<Record<EndReason, string>>} Ids of messages about the loser. */
const CAUSES = {
  END_REASON_RESIGNATION: "result-resigned",
  END_REASON_NO_SHOW: "result-stayed-away",
  END_REASON_TIMEOUT: "result-timeout",
  END_REASON_RULING: "result-ruling",
};

/** @type {(view: View, mark: Mark) => string} */
export function seatName(view, mark) {
  const seat = view.seat(mark);
  return !seat ? t("seat-empty") : seat.deleted ? t("seat-deleted") : seat.name;
}

/**
 * For a sentence. A name that could be taken for the other side's, or for the reader, has its mark.
 * @type {(view: View, mark: Mark) => string}
 */
export function name(view, mark) {
  const own = seatName(view, mark);
  const isLike = (/** @type {string} */ text) =>
    own.localeCompare(text, undefined, { sensitivity: "base" }) === 0;
  const isUnclear = isLike(seatName(view, other(mark))) || isLike(t("you"));
  return isUnclear
    ? t("seat-with-mark", { name: isolated(own), mark: letter(mark) })
    : isolated(own);
}

/**
 * The values of a message that is worded apart for the reader and for someone else.
 * @type {(view: View, mark: Mark) => { who: string, name: string }}
 */
export const subject = (view, mark) => ({
  who: view.you === mark ? "you" : "other",
  name: name(view, mark),
});

/** @param {View} view */
export const rival = (view) => ({ name: name(view, other(view.you ?? "MARK_X")) });

/** @param {View} view */
export function title(view) {
  if (!view.room.o) return t("title-invite", subject(view, "MARK_X"));
  if (view.you) return t("title-against", rival(view));
  return t("title-pair", { x: name(view, "MARK_X"), o: name(view, "MARK_O") });
}

/** @param {View} view */
export function status(view) {
  const { game } = view.room;
  if (view.isClosed && !isResultTheNews(view)) return closing(view);
  if (game?.result) return result(view, game);
  return game?.turn ? t("status-turn", subject(view, game.turn)) : t("status-waiting");
}

/**
 * Whoever finds a room closed by the other player, or by the end of its match, wants to know first how the game went.
 * @param {View} view
 */
export function isResultTheNews(view) {
  const { game, lastEvent } = view.room;
  const [closer, reason] = [lastEvent.roomClosed?.mark, game?.result?.reason];
  const wasPlayedOut = reason !== undefined && reason !== "END_REASON_ABANDONED";
  const isByAnother = view.isMatch ? view.isClosed : view.you && closer === other(view.you);
  return Boolean(isByAnother && wasPlayedOut && !view.hasDeletedPlayer);
}

/** @param {View} view */
export function closing(view) {
  const { mark, byOperator = false } = view.room.lastEvent.roomClosed ?? {};
  if (view.isMatch && view.room.series?.finished && !view.hasDeletedPlayer) return verdict(view);
  // A deletion that comes after the closing is the last event itself.
  if (!view.room.lastEvent.roomClosed) return t("closed");
  if (view.hasDeletedPlayer) {
    const reader = view.you ? "player" : "spectator";
    return t(byOperator ? "closed-operator-deleted" : "closed-deleted", { reader });
  }
  if (byOperator) return t("closed-by-operator");
  if (view.wasCalledOff && mark) return t("closed-called-off", subject(view, mark));
  if (view.wasCalledOff) return t("closed-no-move", subject(view, view.yetToMove[0] ?? "MARK_X"));
  if (!mark) return t("closed-idle");
  if (view.holds(mark)) return t("closed");
  return t(view.isQuickMatch ? "closed-left" : "closed-by", { name: name(view, mark) });
}

/** @param {View} view Whose series has been decided. */
export function verdict(view) {
  const winner = view.room.series?.winner;
  if (!view.hasLongSeries) return t("series-over");
  return winner ? t("series-won", subject(view, winner)) : t("series-drawn");
}

/**
 * @param {View} view
 * @param {number} left Milliseconds until the series' next game.
 */
export const nextGame = (view, left) =>
  view.isInSeries &&
  left < Infinity &&
  t("series-next-game", { seconds: Math.max(0, Math.ceil(left / 1000)) });

/**
 * @param {View} view
 * @param {number} left Milliseconds until the side to move has passed the turn limit.
 */
export function turnLimit(view, left) {
  const turn = view.room.game?.turn;
  if (!turn || left === Infinity) return undefined;
  return t("series-turn-limit", { ...subject(view, turn), time: countdown(Math.max(left, 0)) });
}

/** @type {(view: View, game: Game) => string} */
export function result(view, game) {
  const { winner, reason = "END_REASON_ABANDONED" } = game.result ?? {};
  const lastToMove = subject(view, moverOf(game, game.moves?.length ?? 0));
  if (!winner) return t(DRAWS[reason] ?? "result-nobody-wins", lastToMove);
  // The server records a deletion as a resignation, at the moment at which the room closes.
  const wasDeleted = view.seat(other(winner))?.deleted && game.endTime === view.room.closeTime;
  const cause = wasDeleted ? "result-deleted" : CAUSES[reason];
  const loser = { ...subject(view, other(winner)), reader: view.you ? "player" : "spectator" };
  return sentences(cause && t(cause, loser), t("result-wins", subject(view, winner)));
}

/**
 * @param {View} view
 * @param {number} left Milliseconds until the room closes.
 */
export function firstMove(view, left) {
  const turn = view.room.game?.turn;
  if (!turn || !view.awaitsFirstMove || left === Infinity) return undefined;
  const seconds = Math.max(0, Math.ceil(left / 1000));
  return t("status-first-move", { ...subject(view, turn), mark: letter(turn), seconds });
}

/** @type {(view: View, events: RoomEvent[]) => string | undefined} */
export function timeGivenBack(view, events) {
  const given = events.reduce((sum, it) => sum + millisecondsIn(it.timeGivenBack?.duration), 0);
  if (given === 0 || !view.room.game?.turn || !view.isBetweenTwoPeople) return undefined;
  return t("status-time-given-back", { time: countdown(given) });
}

/**
 * Why no clock runs in an invite or a match that has one.
 * @param {View} view
 */
export function idleClocks(view) {
  const { game } = view.room;
  if (view.isQuickMatch || !game?.turn || !game.clocks || game.clocks.turnStartTime) return;
  if ((game.moves?.length ?? 0) < 2) return view.you && t("status-clocks-not-started");
  return t("status-clock-waits", subject(view, game.turn));
}

/**
 * @param {View} view
 * @param {number} left Milliseconds until the other player, who has left, may be claimed against.
 */
export function leaver(view, left) {
  if (left === Infinity) return t("left", rival(view));
  if (left <= 0) return t("left-claim-now", rival(view));
  return t("left-claim-soon", { ...rival(view), time: countdown(left) });
}

/**
 * The offer of a draw that stands, or the no that has just been said to one.
 * @param {View} view
 */
export function draw(view) {
  const offerer = view.room.game?.drawOfferedBy;
  const decliner = view.room.lastEvent.drawDeclined?.mark;
  if (offerer) return t("draw-offered", subject(view, offerer));
  return decliner && t("draw-declined", subject(view, decliner));
}

/**
 * What became of this player's offer of a draw, if it stood in `before` and the game goes on.
 * @type {(view: View, before: Room) => string | undefined}
 */
export function drawRefusal(view, before) {
  const { game } = view.room;
  const goesOn = game?.turn && game.number === before.game?.number && !game.drawOfferedBy;
  if (!view.you || !goesOn || before.game?.drawOfferedBy !== view.you) return undefined;
  const playedOn = hasMovedSince(game, before.game, other(view.you));
  return t(playedOn ? "draw-played-on" : "draw-declined", subject(view, other(view.you)));
}

/**
 * What the player to move does next, where that is more than to pick a free square.
 * @param {View} view
 */
export function nextStep({ room: { rules, game }, markToPlay }) {
  if (!game || !markToPlay) return undefined;
  if (rules.ultimate) {
    const open = smallBoardsOf(game.playableSquares ?? []);
    return open.length > 1 ? t("small-board-any") : t("small-board-next", { board: `${open[0]}` });
  }
  if (marksVanish(rules)) return game.legalMoves && t("mark-fades");
  if (!rules.pieces) return undefined;
  return t("pieces-left", { count: piecesInHand(rules, game.board, letter(markToPlay)) });
}

/** @param {View} view */
export function rematch(view) {
  const { rematchOfferedBy: offerer, rematchDeclinedBy: decliner } = view.room;
  if (view.isClosed) return undefined;
  if (!offerer) return decliner && t("rematch-declined", subject(view, decliner));
  if (view.isInSeries) return t("series-ready", subject(view, offerer));
  const rated = view.wasRated;
  if (view.holds(offerer)) return t("rematch-offered", { ...rival(view), rated });
  return t("rematch-wanted", { name: name(view, offerer), rated });
}

/**
 * The score as labelled counts.
 * @type {(view: View) => [string, number][]}
 */
export function tally(view) {
  const side = view.you ?? "MARK_X";
  const [wins, losses] = [view.wins(side), view.wins(other(side))];
  return [
    [view.you ? t("score-wins", { count: wins }) : name(view, side), wins],
    [t("score-draws", { count: view.draws }), view.draws],
    [view.you ? t("score-losses", { count: losses }) : name(view, other(side)), losses],
  ];
}

/** @param {View} view */
export function tallyLine(view) {
  const side = view.you ?? "MARK_X";
  const [wins, losses] = [view.wins(side), view.wins(other(side))];
  if (view.you) return t("score-line", { wins, draws: view.draws, losses });
  return facts(...tally(view).map(([label, count]) => t("score-of", { label, count })));
}

/** @param {View} view */
export function streak(view) {
  const mark = MARKS.find((mark) => view.streak(mark) > 1);
  return mark && t("score-streak", { ...subject(view, mark), count: view.streak(mark) });
}

/** @type {(view: View, presence?: Presence) => string | undefined} */
export function audience(view, presence) {
  if (view.isClosed) return undefined;
  const count = presence?.spectators ?? 0;
  if (view.isSeated) return count > 0 ? t("audience", { count }) : undefined;
  return t("audience-with-you", { others: Math.max(count - 1, 0) });
}

/** @type {(rules: Rules, square: number) => { row: number, column: number }} Counted from 1. */
export function place(rules, square) {
  const { row, column } = coordinates(rules, square);
  return { row: row + 1, column: column + 1 };
}

/**
 * The sentence for one of a game's moves, counted from 0.
 * @type {(view: View, game: Game, index: number) => string}
 */
export function move(view, game, index) {
  const [{ rules }, mark] = [view.room, moverOf(game, index)];
  const { square = 0, fromSquare } = game.moves?.[index] ?? {};
  const values = { ...subject(view, mark), mark: letter(mark), ...place(rules, square) };
  if (fromSquare === undefined) return t("move-placed", values);
  const from = place(rules, fromSquare);
  if (marksVanish(rules)) return sentences(t("move-placed", values), t("move-vanished", from));
  return t("move-moved", { ...values, fromRow: from.row, fromColumn: from.column });
}

/** @type {(game?: Game, before?: Game) => string[]} */
const smallBoardsWon = (game, before) =>
  [...(game?.smallBoards ?? "")].flatMap((mark, board) =>
    mark !== "=" && mark !== before?.smallBoards?.[board]
      ? t("small-board-won", { mark, board: String(board) })
      : [],
  );

/**
 * What someone who cannot see the screen has missed since `before`.
 * @type {(view: View, before: Room) => string}
 */
export function changes(view, before) {
  const { game, o } = view.room;
  const isSameGame = game?.number === before.game?.number;
  const knownMoves = isSameGame ? (before.game?.moves?.length ?? 0) : 0;
  const newMoves = game?.moves?.slice(knownMoves) ?? [];
  const hasJustEnded = game?.result && !(isSameGame && before.game?.result);
  return sentences(
    o && !before.o && t("change-joined", { name: name(view, "MARK_O") }),
    game && !isSameGame && t("change-game-begins", { number: game.number }),
    ...newMoves.map((_, index) => game && move(view, game, knownMoves + index)),
    ...(isSameGame ? smallBoardsWon(game, before.game) : []),
    status(view),
    isResultTheNews(view)
      ? closing(view)
      : view.room.series?.finished && !before.series?.finished && verdict(view),
    nextStep(view),
    hasJustEnded && t("change-score", { score: tallyLine(view) }),
    drawRefusal(view, before) ?? draw(view),
    rematch(view),
  );
}

/**
 * @param {View} view
 * @param {number} left Milliseconds until the game may be claimed; infinite if it never may.
 */
export function claim(view, left) {
  if (!view.you || left === Infinity) return undefined;
  const values = { ...rival(view), time: countdown(Math.max(left, 0)) };
  if (view.markToPlay) {
    if (left <= 0) return t("claim-against-you-now", values);
    return left < WARNING_TIME ? t("claim-against-you-soon", values) : undefined;
  }
  if (left <= 0) return t("claim-now", values);
  const { clocks, moves } = view.room.game ?? {};
  return sentences(
    clocks && moves?.length === 1 && t("claim-if-away", values),
    t("claim-later", values),
  );
}
