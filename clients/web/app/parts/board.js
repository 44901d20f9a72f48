// A board of any size. It draws what it is given, and knows nothing of what wins.

import { allSquares, coordinates } from "../game/squares.js";
import { isBigBoard } from "../game/variations.js";
import { classes } from "../ui/elements.js";
import { html } from "../ui/render.js";
import {
  arrowDrawing,
  crosshairDrawing,
  gridDrawing,
  markDrawing,
  openBoardsDrawing,
  smallBoardsDrawing,
  strikeDrawing,
} from "./drawings.js";

/** @import { Move, Rules } from "../../public/client/noughts.js" */
/** @import { Attributes, Description } from "../ui/render.js" */

/**
 * @typedef {object} Scene
 * @property {string} board As in `Game.board`.
 * @property {string} [smallBoards] As in `Game`, like the next two.
 * @property {number[]} [playableSquares]
 * @property {Move[]} [legalMoves]
 * @property {number} [fading] The mark that vanishes next.
 * @property {number[]} [line] The squares to strike through.
 * @property {Move} [latest] The move to highlight.
 * @property {boolean} [isAnswer] The latest move is the other side's, and waits its turn to be drawn.
 * @property {Move} [suggested] The coach's move.
 * @property {import("../game/view.js").Letter} [toPlay] Set if the viewer may move this side.
 * @property {number} [aimed] The square under the crosshair.
 */

/** Marks that come together, like a move and the computer's answer, are drawn this far apart. */
const DRAWING_TIME = 320;

let penFreeAt = 0;

/** @type {(waitsForThePen: boolean) => (drawing: HTMLElement | SVGElement) => void} */
const startDrawn = (waitsForThePen) => (drawing) => {
  const now = performance.now();
  const delay = waitsForThePen ? Math.min(Math.max(penFreeAt - now, 0), 2 * DRAWING_TIME) : 0;
  drawing.style.setProperty("--delay", `${delay}ms`);
  penFreeAt = now + delay + DRAWING_TIME;
};

/**
 * What a playable board and a picture of one have in common.
 * @type {(rules: Rules, scene: Scene, squares: Description, attributes?: Attributes) => Description}
 */
export function drawnBoard(rules, scene, squares, attributes) {
  const { board, line, latest, suggested, toPlay, aimed } = scene;
  const style = { "--columns": rules.width, "--rows": rules.height };
  return html(
    "div",
    {
      ...attributes,
      class: classes("board", isBigBoard(rules) && "big", rules.gravity && "gravity"),
      style,
    },
    isBigBoard(rules) && edgeNumbers(rules, aimed ?? (suggested ?? latest)?.square),
    rules.ultimate && openBoardsDrawing(scene.playableSquares ?? []),
    gridDrawing(rules),
    squares,
    rules.ultimate && smallBoardsDrawing(scene.smallBoards ?? ""),
    line && html("div", { key: `${line}`, oncreate: startDrawn(true) }, strikeDrawing(rules, line)),
    arrowDrawing(rules, suggested),
    aimed !== undefined &&
      crosshairDrawing(rules, aimed, board[aimed] === "." ? toPlay : undefined),
  );
}

/** @type {(scene: Scene, square: number) => string} */
export const squareClasses = ({ line, latest, suggested, fading }, square) =>
  classes(
    "square",
    !line && square === latest?.square && "latest",
    !line && square === latest?.fromSquare && "vacated",
    square === fading && "fading",
    line?.includes(square) && "winning",
    square === suggested?.square && "suggested",
  );

/** @type {(rules: Rules, scene: Scene, square: number) => Description | undefined} */
export function markOn(rules, { board, latest, isAnswer = false }, square) {
  const letter = board[square];
  if (letter !== "X" && letter !== "O") return undefined;
  const oncreate = startDrawn(isAnswer && square === latest?.square);
  const style = rules.gravity ? { "--fall": coordinates(rules, square).row + 1 } : undefined;
  return markDrawing(letter, { key: letter, oncreate, style });
}

/**
 * The numbers by which the coach names rows and columns. A screen reader has them on each square.
 * @type {(rules: Rules, pointedSquare?: number) => Description}
 */
function edgeNumbers(rules, pointedSquare) {
  const at = pointedSquare === undefined ? undefined : coordinates(rules, pointedSquare);
  /** @type {(length: number, pointed?: number) => Description[]} */
  const upTo = (length, pointed) =>
    Array.from({ length }, (_, index) =>
      html("span", { class: index === pointed && "pointed" }, String(index + 1)),
    );
  return html(
    "div",
    { "aria-hidden": "true" },
    html("div", { class: "numbers of-rows" }, upTo(rules.height, at?.row)),
    html("div", { class: "numbers of-columns" }, upTo(rules.width, at?.column)),
  );
}

/**
 * A board to look at, which a screen reader takes as one picture.
 * @type {(rules: Rules, scene: Scene, label?: string) => Description}
 */
export function boardPicture(rules, scene, label) {
  const squares = allSquares(rules).map((square) =>
    html("span", { class: squareClasses(scene, square) }, markOn(rules, scene, square)),
  );
  const attributes = { role: label && "img", "aria-label": label };
  return drawnBoard(rules, scene, html("div", { class: "squares" }, squares), attributes);
}
