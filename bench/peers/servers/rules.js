/**
 * The game that the peers serve. It changes a state in place, which suits a Colyseus schema and a
 * boardgame.io draft alike. A command that is refused gives false and changes nothing.
 *
 * @module
 */

/**
 * @typedef {object} State
 * @property {number} version Counts the commands taken.
 * @property {string} board One of `X`, `O` and `.` for each square, row by row.
 * @property {number} turn The seat to move, or {@link NOBODY} once the game is over.
 * @property {number} first The seat that began this game.
 * @property {number} offeredBy The seat that wants a rematch, or {@link NOBODY}.
 * @property {number} xWins
 * @property {number} oWins
 * @property {number} draws
 */

export const NOBODY = -1;
/** By seat. */
export const MARKS = "XO";

const EMPTY = ".........";
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"].map((line) =>
  Array.from(line, Number),
);

/** @returns {State} */
export const newState = () => ({
  version: 0,
  board: EMPTY,
  turn: 0,
  first: 0,
  offeredBy: NOBODY,
  xWins: 0,
  oWins: 0,
  draws: 0,
});

/** @type {(state: State, seat: number, square: number) => boolean} */
export function move(state, seat, square) {
  if (seat === NOBODY || seat !== state.turn) return false;
  if (!Number.isInteger(square) || state.board[square] !== ".") return false;
  const mark = MARKS[seat];
  const board = state.board.slice(0, square) + mark + state.board.slice(square + 1);
  const hasWon = LINES.some((line) => line.every((each) => board[each] === mark));
  const isOver = hasWon || !board.includes(".");
  if (isOver) state[hasWon ? (seat === 0 ? "xWins" : "oWins") : "draws"] += 1;
  state.board = board;
  state.turn = isOver ? NOBODY : 1 - seat;
  state.version += 1;
  return true;
}

/** @type {(state: State, seat: number) => boolean} */
export function offerRematch(state, seat) {
  if (seat === NOBODY || state.turn !== NOBODY || state.offeredBy === seat) return false;
  if (state.offeredBy === NOBODY) {
    state.offeredBy = seat;
  } else {
    state.offeredBy = NOBODY;
    state.board = EMPTY;
    state.first = 1 - state.first;
    state.turn = state.first;
  }
  state.version += 1;
  return true;
}
