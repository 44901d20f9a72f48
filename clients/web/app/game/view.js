import { millisecondsIn } from "../../public/client/noughts.js";

/** @import { Game, Mark, OfferCounts, Room } from "../../public/client/noughts.js" */

/** A clock that starts with more is for play at one's own pace. */
const LONGEST_SHORT_CLOCK = 60 * 60 * 1000;
const MAX_OFFERS = 3;

/** @type {[Mark, Mark]} */
export const MARKS = ["MARK_X", "MARK_O"];

/** @type {(mark: Mark) => Mark} */
export const other = (mark) => (mark === "MARK_X" ? "MARK_O" : "MARK_X");

/** @typedef {"X" | "O"} Letter A mark as it is in `Game.board`. */

/** @type {(mark: Mark) => Letter} */
export const letter = (mark) => (mark === "MARK_X" ? "X" : "O");

/**
 * Who made a game's move, counted from 0.
 * @type {(game: Game, index: number) => Mark}
 */
export const moverOf = (game, index) => (index % 2 === 0 ? game.firstMark : other(game.firstMark));

/**
 * Whether a side has moved in `game` since an earlier copy of it.
 * @type {(game: Game, before: Game | undefined, mark?: Mark) => boolean}
 */
export const hasMovedSince = (game, before, mark) =>
  (game.moves ?? []).some(
    (_, index) => index >= (before?.moves?.length ?? 0) && moverOf(game, index) === mark,
  );

/** A room as one visitor sees it. */
export class View {
  /**
   * @param {Room} room
   * @param {string | undefined} playerId
   */
  constructor(room, playerId) {
    this.room = room;
    /** None for a spectator, both on a shared device. */
    this.myMarks = MARKS.filter((mark) => playerId && this.seat(mark)?.playerId === playerId);
    this.isSeated = this.myMarks.length > 0;
    /** The side that "you" means, if there is just one. */
    this.you = this.myMarks.length === 1 ? this.myMarks[0] : undefined;
    this.isClosed = room.status === "ROOM_STATUS_CLOSED";
  }

  /** @param {Mark} mark */
  seat(mark) {
    return mark === "MARK_X" ? this.room.x : this.room.o;
  }

  /** @param {Mark} [mark] */
  holds(mark) {
    return mark !== undefined && this.myMarks.includes(mark);
  }

  /** @param {Mark} mark */
  wins(mark) {
    return this.room.tally?.[mark === "MARK_X" ? "xWins" : "oWins"] ?? 0;
  }

  /** @param {Mark} mark */
  streak(mark) {
    return this.room.tally?.[mark === "MARK_X" ? "xStreak" : "oStreak"] ?? 0;
  }

  /** The side to move, if this visitor moves for it. */
  get markToPlay() {
    const turn = this.room.game?.turn;
    return this.holds(turn) ? turn : undefined;
  }

  get hasDeletedPlayer() {
    return MARKS.some((mark) => this.seat(mark)?.deleted);
  }

  get draws() {
    return this.room.tally?.draws ?? 0;
  }

  /** Whether the other side is waiting for this player. On a shared device nobody is. */
  get needsYou() {
    if (!this.you || this.isClosed) return false;
    return this.room.game?.turn === this.you || this.isOfferedDraw || this.isOfferedRematch;
  }

  get isOfferedRematch() {
    return this.you !== undefined && this.room.rematchOfferedBy === other(this.you);
  }

  get isOfferedDraw() {
    return this.you !== undefined && this.room.game?.drawOfferedBy === other(this.you);
  }

  /** @param {OfferCounts} [counts] */
  hasOffersLeft(counts) {
    return (counts?.[this.you === "MARK_X" ? "x" : "o"] ?? 0) < MAX_OFFERS;
  }

  /** Whether a backend seated the two. */
  get isMatch() {
    return this.room.mode === "ROOM_MODE_MATCH";
  }

  get isInSeries() {
    const { series } = this.room;
    return series !== undefined && !series.finished && !this.isClosed;
  }

  /** Whether the room's series can last longer than one game. */
  get hasLongSeries() {
    return (this.room.series?.maxGames ?? 0) > 1;
  }

  /** Whether the game on the board counts towards the rating, as no rematch does. */
  get isBeforeRematch() {
    return this.isMatch || this.room.game?.number === 1;
  }

  get isQuickMatch() {
    return this.room.mode === "ROOM_MODE_QUICK_MATCH";
  }

  get hasShortClock() {
    const { clock } = this.room.rules;
    return clock !== undefined && millisecondsIn(clock.initial) <= LONGEST_SHORT_CLOCK;
  }

  /** Whether the player would lose or forfeit the game by staying away from it now. */
  get isRunning() {
    if (!this.you || !this.room.game?.turn) return false;
    if (!this.hasShortClock) return this.awaitsFirstMove && this.mayCallOff;
    return this.awaitsFirstMove || this.room.game.clocks?.turnStartTime !== undefined;
  }

  /** The sides of a quick match that have not moved in this game. */
  get yetToMove() {
    const { game } = this.room;
    if (!this.isQuickMatch || !game) return [];
    return [game.firstMark, other(game.firstMark)].slice(game.moves?.length ?? 0);
  }

  /** Whether the room will close within seconds unless the side to move moves. */
  get awaitsFirstMove() {
    const { game } = this.room;
    const isHurried = game?.number === 1 || this.hasShortClock;
    return isHurried && game?.turn !== undefined && this.yetToMove.length > 0;
  }

  get mayCallOff() {
    return this.room.game?.turn !== undefined && this.yetToMove.some((mark) => this.holds(mark));
  }

  /** Whether this is the first game of a quick match, and the player has not moved in it. */
  get isNewMatch() {
    return this.mayCallOff && this.room.game?.number === 1;
  }

  /** Whether the players asked for a rated game, whatever became of it. */
  get wasRated() {
    return Boolean(this.room.rated || this.room.ratingCancelled);
  }

  /** Whether a quick match closed before its latest game got going. */
  get wasCalledOff() {
    const { game } = this.room;
    return this.yetToMove.length > 0 && game?.result?.reason === "END_REASON_ABANDONED";
  }

  /** The side that the computer plays, if it plays. */
  get computerMark() {
    return MARKS.find((mark) => this.seat(mark)?.opponentId);
  }

  get isBetweenTwoPeople() {
    return !["ROOM_MODE_COMPUTER", "ROOM_MODE_SHARED_DEVICE"].includes(this.room.mode);
  }
}
