// Where squares are. Which of them can be played is for the server to say.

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
 * The square that a press means. With gravity, that is the playable one of its column.
 * @type {(rules: Rules, playable: number[], pressed: number) => number}
 */
export const landing = ({ gravity, width }, playable, pressed) =>
  playable.find((square) => gravity && square % width === pressed % width) ?? pressed;

/**
 * Which of Ultimate's nine small boards a square is in, row by row.
 * @param {number} square
 */
export const smallBoardOf = (square) => Math.floor(square / 27) * 3 + Math.floor((square % 9) / 3);

/** @param {number[]} squares */
export const smallBoardsOf = (squares) => [...new Set(squares.map(smallBoardOf))];

/** @type {(board: string, letter: Letter, move: Move) => string} */
export function withMove(board, letter, { square, fromSquare }) {
  const marks = [...board];
  if (fromSquare !== undefined) marks[fromSquare] = ".";
  marks[square] = letter;
  return marks.join("");
}
