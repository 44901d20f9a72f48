// Where squares are, and where pieces can go: enough to offer only moves that the server will take.

/** @import { Move, Rules } from "../../public/client/noughts.js" */
/** @import { Letter } from "./view.js" */

/** @typedef {{ rows: number, columns: number }} Step Down and to the right. */

/** @type {Record<"Left" | "Up" | "Down" | "Right", Step>} */
export const STEPS = {
  Left: { rows: 0, columns: -1 },
  Up: { rows: -1, columns: 0 },
  Down: { rows: 1, columns: 0 },
  Right: { rows: 0, columns: 1 },
};

/** Of the classic board, the only one on which pieces move. */
const CENTER = 4;

/** @param {Rules} rules */
export const allSquares = ({ width, height }) => [...Array(width * height).keys()];

/**
 * Counted from 0 at the top left.
 * @type {(rules: Rules, square: number) => { row: number, column: number }}
 */
export const coordinates = ({ width }, square) => ({
  row: Math.floor(square / width),
  column: square % width,
});

/**
 * The square that a step leads to, or undefined off the board.
 * @type {(rules: Rules, square: number, step: Step) => number | undefined}
 */
export function neighbor(rules, square, { rows, columns }) {
  const from = coordinates(rules, square);
  const [row, column] = [from.row + rows, from.column + columns];
  const isOnBoard = row >= 0 && row < rules.height && column >= 0 && column < rules.width;
  return isOnBoard ? row * rules.width + column : undefined;
}

/**
 * How many more marks a side may put down. With none left, it moves one instead.
 * @type {(rules: Rules, board: string, letter: Letter) => number}
 */
export const piecesInHand = ({ pieces }, board, letter) =>
  pieces ? pieces - [...board].filter((mark) => mark === letter).length : Infinity;

/**
 * The squares that a piece can move to.
 * @type {(rules: Rules, board: string, from: number) => number[]}
 */
export function destinations(rules, board, from) {
  const free = allSquares(rules).filter((square) => board[square] === ".");
  if (rules.movement !== "MOVEMENT_ADJACENT") return free;
  const beside = Object.values(STEPS).map((step) => neighbor(rules, from, step));
  // Both diagonals run through the center.
  return free.filter((to) => beside.includes(to) || from === CENTER || to === CENTER);
}

/** @type {(board: string, letter: Letter, move: Move) => string} */
export function withMove(board, letter, { square, fromSquare }) {
  const marks = [...board];
  if (fromSquare !== undefined) marks[fromSquare] = ".";
  marks[square] = letter;
  return marks.join("");
}
