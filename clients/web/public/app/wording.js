// A room in words, from one visitor's side.

import { millisecondsIn } from "../client/noughts.js";
import { countdown } from "./durations.js";
import { coordinates, piecesInHand } from "./squares.js";
import { hasMovedSince, letter, MARKS, moverOf, other } from "./view.js";

/** @import { Game, Mark, Move, Presence, Room, RoomEvent, Rules } from "../client/noughts.js" */
/** @import { View } from "./view.js" */

/** A player is told that the game could be claimed from them only when that is near. */
const WARNING_TIME = 60 * 60 * 1000;

/**
 * Keeps a right-to-left name from reordering the sentence around it, in a title or label too.
 * @param {string} name
 */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @type {(view: View, mark: Mark) => string} */
export function name(view, mark) {
  const seat = view.seat(mark);
  return seat ? isolated(seat.name) : "a friend";
}

/** @type {(view: View, mark: Mark) => string} */
const subject = (view, mark) => (view.you === mark ? "You" : name(view, mark));

/** @param {View} view */
export function title(view) {
  if (!view.room.o) return view.you ? "Your invite" : `${name(view, "MARK_X")}’s invite`;
  if (view.you) return `Against ${name(view, other(view.you))}`;
  return `${name(view, "MARK_X")} against ${name(view, "MARK_O")}`;
}

/** @param {View} view */
export function status(view) {
  const { game } = view.room;
  if (view.isClosed) return closing(view);
  if (game?.result) return result(view, game);
  if (!game?.turn) return "Waiting for a friend to join.";
  return game.turn === view.you ? "Your turn." : `${name(view, game.turn)}’s turn.`;
}

/** @param {View} view */
function closing(view) {
  const closed = view.room.lastEvent.roomClosed;
  // A deletion that comes after the closing is the last event itself.
  if (closed && view.deletedMarks.length > 0) return deletion(view, closed.byOperator);
  if (closed?.byOperator) return "Whoever runs this server closed the room.";
  if (closed && view.wasCalledOff) return callingOff(view, closed.mark);
  if (closed && !closed.mark) return "The room closed, since nobody played for too long.";
  if (closed && !view.holds(closed.mark)) return `${name(view, closed.mark)} closed the room.`;
  return "This room is closed.";
}

/** @type {(view: View, isByOperator?: boolean) => string} */
function deletion(view, isByOperator) {
  const cause = isByOperator
    ? `Whoever runs this server deleted ${view.you ? "your opponent’s" : "a"} player`
    : `${view.you ? "Your opponent" : "Someone"} deleted their player`;
  return `${cause}, so the room closed.`;
}

/** @type {(view: View, closer?: Mark) => string} */
function callingOff(view, closer) {
  if (closer) return `${subject(view, closer)} called the game off.`;
  const [late = "MARK_X"] = view.yetToMove;
  return `${subject(view, late)} did not move, so the game was called off.`;
}

/** @type {(view: View, game: Game) => string} */
export function result(view, game) {
  const { winner, reason } = game.result ?? {};
  if (reason === "END_REASON_ABANDONED") return "The game was not finished.";
  if (reason === "END_REASON_AGREEMENT") return "A draw was agreed. Cat’s game!";
  if (reason === "END_REASON_BOARD_FULL") return "Cat’s game!";
  if (reason === "END_REASON_REPETITION") return "The same board three times. Cat’s game!";
  if (reason === "END_REASON_MOVE_LIMIT") return "A thousand moves and no line. Cat’s game!";
  if (reason === "END_REASON_TIMEOUT_DRAW") {
    const late = subject(view, moverOf(game, game.moves?.length ?? 0));
    return `${late} ran out of time, but the other side had no line left to make. Cat’s game!`;
  }
  if (!winner) return "Nobody wins.";
  const wins = view.you === winner ? "You win!" : `${name(view, winner)} wins!`;
  const loser = subject(view, other(winner));
  // The server records a deletion as a resignation, at the moment at which the room closes.
  if (view.seat(other(winner))?.deleted && game.endTime === view.room.closeTime) {
    return `${view.you ? "Your opponent" : "A player"} was deleted during the game. ${wins}`;
  }
  if (reason === "END_REASON_RESIGNATION") return `${loser} resigned. ${wins}`;
  if (reason === "END_REASON_NO_SHOW") return `${loser} stayed away too long. ${wins}`;
  if (reason === "END_REASON_TIMEOUT") return `${loser} ran out of time. ${wins}`;
  return wins;
}

/**
 * @param {View} view
 * @param {number} left Milliseconds until the room closes.
 */
export function firstMove(view, left) {
  const turn = view.room.game?.turn;
  if (!turn || !view.awaitsFirstMove || left === Infinity) return undefined;
  const time = `${Math.max(0, Math.ceil(left / 1000))}\u00a0s`;
  return turn === view.you
    ? `Move within ${time}, or the game is called off.`
    : `${letter(turn)} has ${time} to move, or the game is called off.`;
}

/** In place of every countdown, since the server gives back the time for which it was away. */
export const CUT_OFF = "Waiting for the server. If it is taking a break, you lose no time.";

/** @type {(view: View, events: RoomEvent[]) => string | undefined} */
export function timeGivenBack(view, events) {
  const given = events.reduce((sum, it) => sum + millisecondsIn(it.timeGivenBack?.duration), 0);
  if (given === 0 || !view.room.game?.turn || !view.isBetweenTwoPeople) return undefined;
  return `The server took a break. No time was lost: ${countdown(given)} given back.`;
}

/**
 * Why no clock runs in an invite that has one.
 * @param {View} view
 */
export function idleClocks(view) {
  const { game } = view.room;
  if (view.isQuickMatch || !game?.turn || !game.clocks || game.clocks.turnStartTime) return;
  if ((game.moves?.length ?? 0) < 2) {
    return view.you && "Clocks start when you have both moved. If yours runs out, you lose.";
  }
  const whose = game.turn === view.you ? "Your" : `${name(view, game.turn)}’s`;
  return `${whose} clock waits until ${game.turn === view.you ? "you" : "they"} come back.`;
}

/**
 * @param {View} view
 * @param {number} left Milliseconds until the other player, who has left, may be claimed against.
 */
export function leaver(view, left) {
  const gone = `${name(view, other(view.you ?? "MARK_X"))} has left.`;
  if (left === Infinity) return gone;
  return `${gone} You can claim the win${left > 0 ? ` in ${countdown(left)}` : ", or wait"}.`;
}

/**
 * The offer of a draw that stands, or the no that has just been said to one.
 * @param {View} view
 */
export function draw(view) {
  const offerer = view.room.game?.drawOfferedBy;
  const decliner = view.room.lastEvent.drawDeclined?.mark;
  if (!offerer) return decliner && `${subject(view, decliner)} said no to a draw.`;
  return view.holds(offerer) ? "You offered a draw." : `${name(view, offerer)} offers a draw.`;
}

/**
 * What became of this player's offer of a draw, if it stood in `before` and the game goes on.
 * @type {(view: View, before: Room) => string | undefined}
 */
export function drawRefusal(view, before) {
  const { game } = view.room;
  const goesOn = game?.turn && game.number === before.game?.number && !game.drawOfferedBy;
  if (!view.you || !goesOn || before.game?.drawOfferedBy !== view.you) return undefined;
  const them = name(view, other(view.you));
  const playedOn = hasMovedSince(game, before.game, other(view.you));
  return playedOn ? `No draw: ${them} played on.` : `${them} said no to a draw.`;
}

/**
 * What the player to move does next, where pieces are limited.
 * @param {View} view
 */
export function pieces({ room: { rules, game }, markToPlay }) {
  if (!game || !markToPlay || !rules.pieces) return undefined;
  const count = piecesInHand(rules, game.board, letter(markToPlay));
  if (count === 0) return "Pick a piece, then where it goes.";
  return `${count} ${count === 1 ? "piece" : "pieces"} left to put down.`;
}

/** @param {View} view */
export function rematch(view) {
  const { rematchOfferedBy: offerer, rematchDeclinedBy: decliner } = view.room;
  if (view.isClosed) return undefined;
  if (!offerer) return decliner && `${subject(view, decliner)} said no to a rematch.`;
  const rematch = view.wasRated ? "an unrated rematch" : "a rematch";
  if (!view.holds(offerer)) return `${name(view, offerer)} wants ${rematch}.`;
  return `You offered ${rematch}. Waiting for ${name(view, other(offerer))}.`;
}

/**
 * The score as labelled counts.
 * @type {(view: View) => [string, number][]}
 */
export function tally(view) {
  const side = view.you ?? "MARK_X";
  return [
    [view.you ? "Wins" : name(view, side), view.wins(side)],
    ["Cat’s games", view.draws],
    [view.you ? "Losses" : name(view, other(side)), view.wins(other(side))],
  ];
}

/** @param {View} view */
export const tallyLine = (view) =>
  tally(view)
    .map(([label, count]) => `${label} ${count}`)
    .join(" · ");

/** @param {View} view */
export function streak(view) {
  const mark = MARKS.find((mark) => view.streak(mark) > 1);
  return mark && `${subject(view, mark)} won ${view.streak(mark)} in a row.`;
}

/** @type {(view: View, presence?: Presence) => string | undefined} */
export function audience(view, presence) {
  if (view.isClosed) return undefined;
  const count = presence?.spectators ?? 0;
  if (view.isSeated) return count > 0 ? `${count} watching` : undefined;
  if (count <= 1) return "You are watching.";
  return `You are watching with ${count - 1} ${count === 2 ? "other" : "others"}.`;
}

/** @type {(rules: Rules, square: number) => string} */
export function place(rules, square) {
  const { row, column } = coordinates(rules, square);
  return `row ${row + 1}, column ${column + 1}`;
}

/** @type {(rules: Rules, move: Move) => string} */
const route = (rules, { square, fromSquare }) =>
  fromSquare === undefined
    ? `at ${place(rules, square)}`
    : `from ${place(rules, fromSquare)} to ${place(rules, square)}`;

/**
 * One sentence for each of a game's moves.
 * @type {(view: View, game: Game) => string[]}
 */
export const moves = (view, game) =>
  (game.moves ?? []).map((move, index) => {
    const mark = moverOf(game, index);
    const verb = move.fromSquare === undefined ? "played" : "moved";
    return `${subject(view, mark)} ${verb} ${letter(mark)} ${route(view.room.rules, move)}.`;
  });

/**
 * What someone who cannot see the screen has missed since `before`.
 * @type {(view: View, before: Room) => string}
 */
export function changes(view, before) {
  const { game, o } = view.room;
  const isSameGame = game?.number === before.game?.number;
  const knownMoves = isSameGame ? (before.game?.moves?.length ?? 0) : 0;
  const hasJustEnded = game?.result && !(isSameGame && before.game?.result);
  const sentences = [
    o && !before.o && `${name(view, "MARK_O")} joined.`,
    !isSameGame && `Game ${game?.number} begins.`,
    ...(game ? moves(view, game).slice(knownMoves) : []),
    status(view),
    pieces(view),
    hasJustEnded && `${tallyLine(view)}.`,
    drawRefusal(view, before) ?? draw(view),
    rematch(view),
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * @param {View} view
 * @param {number} left Milliseconds until the game may be claimed; infinite if it never may.
 */
export function claim(view, left) {
  if (!view.you || left === Infinity) return undefined;
  const them = name(view, other(view.you));
  if (view.room.game?.turn !== view.you) {
    if (left <= 0) return `${them} has not moved in time. Claim the win, or keep waiting.`;
    const wait = `If ${them} does not move, you can claim the win in ${countdown(left)}.`;
    const { clocks, moves } = view.room.game ?? {};
    if (!clocks || moves?.length !== 1) return wait;
    return `If you are away when ${them} moves, your clock waits until you look at this game again. But if you stay away too long, ${them} can claim the win. ${wait}`;
  }
  if (left <= 0) return `${them} can claim the win now. Until then, you can still move.`;
  return left < WARNING_TIME
    ? `Move within ${countdown(left)}, or ${them} can claim the win.`
    : undefined;
}
