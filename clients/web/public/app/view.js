/** @import { Game, Mark, Room } from "../client/noughts.js" */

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

  get deletedMarks() {
    return MARKS.filter((mark) => this.seat(mark)?.deleted);
  }

  get draws() {
    return this.room.tally?.draws ?? 0;
  }

  /** Whether the other side is waiting for this player. On a shared device nobody is. */
  get needsYou() {
    if (!this.you || this.isClosed) return false;
    const { game, rematchOfferedBy } = this.room;
    return game?.turn === this.you || this.isOfferedDraw || rematchOfferedBy === other(this.you);
  }

  get isOfferedDraw() {
    return this.you !== undefined && this.room.game?.drawOfferedBy === other(this.you);
  }

  get isQuickMatch() {
    return this.room.mode === "ROOM_MODE_QUICK_MATCH";
  }

  /** The sides that have not made the first move for which a quick match waits only briefly. */
  get yetToMove() {
    const { game } = this.room;
    if (!this.isQuickMatch || game?.number !== 1) return [];
    return [game.firstMark, other(game.firstMark)].slice(game.moves?.length ?? 0);
  }

  /** Whether the room will close within seconds unless the side to move moves. */
  get awaitsFirstMove() {
    return this.room.game?.turn !== undefined && this.yetToMove.length > 0;
  }

  /** Whether a quick match closed before it got going. */
  get wasCalledOff() {
    const { game } = this.room;
    return this.yetToMove.length > 0 && game?.result?.reason === "END_REASON_ABANDONED";
  }

  get isBetweenTwoPeople() {
    return !["ROOM_MODE_COMPUTER", "ROOM_MODE_SHARED_DEVICE"].includes(this.room.mode);
  }
}
