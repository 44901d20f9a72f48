// Marks, and everything else that is drawn on a board.

import { allSquares, coordinates, neighbor, smallBoardsOf } from "../game/squares.js";
import { CLASSIC, isBigBoard, marksVanish } from "../game/variations.js";
import { svg } from "../ui/render.js";

/** @import { Move, Rules } from "../../public/client/noughts.js" */
/** @import { Letter } from "../game/view.js" */
/** @import { Attributes, Child, Description } from "../ui/render.js" */

/** The side of a square, in the units of every drawing here. */
const SIDE = 100;
const STROKES = {
  X: ["M26 25Q47 46 75 76", "M75 24Q50 50 25 75"],
  O: ["M51 22C34 22 21 34 22 52S37 79 52 78S79 66 78 48S65 22 49 22"],
};
/** Each way that a line can run, once. */
const DIRECTIONS = [
  { rows: 0, columns: 1 },
  { rows: 1, columns: 0 },
  { rows: 1, columns: 1 },
  { rows: 1, columns: -1 },
];

/** With a length of 1, one animation can draw any stroke. */
const stroke = (/** @type {string} */ d) => svg("path", { d, pathLength: 1 });

/** @type {(rules: Rules, square: number) => { x: number, y: number }} */
function middleOf(rules, square) {
  const { row, column } = coordinates(rules, square);
  return { x: (column + 0.5) * SIDE, y: (row + 0.5) * SIDE };
}

/** @type {(letter: Letter, more?: Attributes) => Description} */
export function markDrawing(letter, more) {
  const attributes = {
    ...more,
    class: `mark ${letter.toLowerCase()}`,
    viewBox: `0 0 ${SIDE} ${SIDE}`,
  };
  return svg("svg", { ...attributes, "aria-hidden": "true" }, ...STROKES[letter].map(stroke));
}

/** @type {(rules: Rules, letter: Letter, square: number) => Description} */
function markAt(rules, letter, square) {
  const { x, y } = middleOf(rules, square);
  const transform = `translate(${x - SIDE / 2} ${y - SIDE / 2})`;
  const attributes = { class: `mark ${letter.toLowerCase()}`, transform };
  return svg("path", { ...attributes, d: STROKES[letter].join("") });
}

/**
 * A drawing that covers the whole board.
 * @type {(rules: Rules, name: string, shapes: Child[]) => Description}
 */
function layer({ width, height }, name, shapes) {
  const viewBox = `0 0 ${width * SIDE} ${height * SIDE}`;
  return svg("svg", { class: name, viewBox, "aria-hidden": "true" }, ...shapes);
}

/**
 * The lines between the squares, each a little bent, as if drawn by hand.
 * @param {Rules} rules
 */
export function gridDrawing(rules) {
  const [right, bottom] = [rules.width * SIDE, rules.height * SIDE];
  /** @type {(count: number, path: (at: number, bent: number) => string) => string[]} */
  const lines = (count, path) =>
    Array.from({ length: count - 1 }, (_, index) => {
      const at = (index + 1) * SIDE;
      return path(at, at + (index % 2 ? -4 : 4));
    });
  const paths = [
    ...lines(rules.width, (x, bent) => `M${x} 7Q${bent} ${bottom / 2} ${x} ${bottom - 7}`),
    ...lines(rules.height, (y, bent) => `M7 ${y}Q${right / 2} ${bent} ${right - 7} ${y}`),
  ];
  // Without a frame, small squares at the edge would not look like squares.
  if (isBigBoard(rules)) paths.push(`M0 0H${right}V${bottom}H0Z`);
  return layer(rules, "grid-lines", [stroke(paths.join(""))]);
}

/** @type {(board: number) => Description} */
function patch(board) {
  const { x, y } = middleOf(CLASSIC, board);
  return svg("rect", { x: x - SIDE / 2, y: y - SIDE / 2, width: SIDE, height: SIDE });
}

/**
 * Lights up the small boards of Ultimate that can be played in.
 * @param {number[]} playableSquares
 */
export const openBoardsDrawing = (playableSquares) =>
  layer(CLASSIC, "open-boards", smallBoardsOf(playableSquares).map(patch));

/**
 * Ultimate's big board: thick lines, a veil over each closed small board, and its winner's mark.
 * @param {string} smallBoards As in `Game.small_boards`.
 */
export const smallBoardsDrawing = (smallBoards) =>
  layer(CLASSIC, "ultimate", [
    ...[...smallBoards].flatMap((state, board) => [
      state !== "." && patch(board),
      (state === "X" || state === "O") && markAt(CLASSIC, state, board),
    ]),
    svg("path", { class: "borders", d: "M100 0V300M200 0V300M0 100H300M0 200H300" }),
  ]);

/**
 * Strikes through a result's `line`. That is a set of squares, and may hold runs that cross.
 * @type {(rules: Rules, line: number[]) => Description}
 */
export function strikeDrawing(rules, line) {
  if (rules.ultimate) return strikeDrawing(CLASSIC, smallBoardsOf(line));
  const paths = line.flatMap((start) =>
    DIRECTIONS.flatMap(({ rows, columns }) => {
      const has = (/** @type {number} */ steps) =>
        line.includes(
          neighbor(rules, start, { rows: steps * rows, columns: steps * columns }) ?? -1,
        );
      let length = 0;
      while (has(length)) length++;
      if (has(-1) || length < rules.lineLength) return [];
      const { x, y } = middleOf(rules, start);
      const point = (/** @type {number} */ steps) =>
        `${x + steps * columns * SIDE} ${y + steps * rows * SIDE}`;
      return `M${point(-0.36)}L${point(length - 1 + 0.36)}`;
    }),
  );
  return layer(rules, "strike", paths.map(stroke));
}

/**
 * An arrow for a move that takes a piece from one square to another, and nothing for any other.
 * @type {(rules: Rules, move?: Move) => Description | undefined}
 */
export function arrowDrawing(rules, move) {
  if (move?.fromSquare === undefined || marksVanish(rules)) return undefined;
  const [from, to] = [middleOf(rules, move.fromSquare), middleOf(rules, move.square)];
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  // Drawn pointing right, short of the marks at both ends, and then turned into place.
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - 0.36 * SIDE;
  const d = `M${0.3 * SIDE} 0H${tip}m-9 -9l9 9l-9 9`;
  const transform = `translate(${from.x} ${from.y}) rotate(${degrees})`;
  return layer(rules, "arrow", [svg("path", { d, transform })]);
}

/**
 * Bands along a square's row and column, which show around a finger, and the mark that would go there.
 * @type {(rules: Rules, square: number, letter?: Letter) => Description}
 */
export function crosshairDrawing(rules, square, letter) {
  const { x, y } = middleOf(rules, square);
  const d = `M0 ${y}H${rules.width * SIDE}M${x} 0V${rules.height * SIDE}`;
  return layer(rules, "crosshair", [
    svg("path", { class: "bands", d }),
    letter && markAt(rules, letter, square),
    svg("circle", { cx: x, cy: y, r: 0.72 * SIDE }),
  ]);
}

/**
 * A board in one small drawing. It has no element for an empty square, so lists of them stay light.
 * @type {(rules: Rules, board: string, shown?: { line?: number[], move?: Move, smallBoards?: string, fading?: number }) => Description}
 */
export function thumbnail(rules, board, { line = [], move, smallBoards = "", fading } = {}) {
  const marks = allSquares(rules).flatMap((square) => {
    const letter = board[square];
    if (letter !== "X" && letter !== "O") return [];
    const mark = markAt(rules, letter, square);
    return square === fading ? svg("g", { class: "fading" }, mark) : mark;
  });
  const name = isBigBoard(rules) ? "thumbnail big" : "thumbnail";
  return layer(rules, name, [
    gridDrawing(rules),
    ...marks,
    rules.ultimate && smallBoardsDrawing(smallBoards),
    strikeDrawing(rules, line),
    arrowDrawing(rules, move),
  ]);
}
