// A board of any size. It draws what it is given, and knows nothing of what wins.

import { fill, html } from "../app/dom.js";
import { allSquares, coordinates } from "../app/squares.js";
import { isBigBoard } from "../app/variations.js";
import {
  arrowDrawing,
  crosshairDrawing,
  gridDrawing,
  markDrawing,
  strikeDrawing,
} from "./drawings.js";

/** @import { Move, Rules } from "../client/noughts.js" */

/**
 * @typedef {object} Scene
 * @property {string} board As in `Game.board`.
 * @property {number[]} [line] The squares to strike through.
 * @property {Move} [latest] The move to highlight.
 * @property {Move} [suggested] The coach's move.
 * @property {import("../app/view.js").Letter} [toPlay] Set if the viewer may move this side.
 * @property {number} [aimed] The square under the crosshair.
 */

/** Marks that come together, like a move and the computer's answer, are drawn this far apart. */
const DRAWING_TIME = 320;

/**
 * The drawing that a playable board and a picture of one have in common.
 * @param {Rules} rules
 * @param {HTMLElement[]} squares
 * @param {HTMLElement} grid Holds the squares.
 */
export function drawnBoard(rules, squares, grid) {
  const [strike, pointers] = [html("div"), html("div")];
  const numbers = isBigBoard(rules) ? edgeNumbers(rules) : undefined;
  const layers = [numbers?.element, gridDrawing(rules), grid, strike, pointers];
  const element = html("div", { class: numbers ? "board big" : "board" }, ...layers);
  element.style.setProperty("--columns", String(rules.width));
  element.style.setProperty("--rows", String(rules.height));
  /** @type {Scene | undefined} */
  let shown;
  let penFreeAt = 0;

  /** @param {SVGElement} drawing */
  function inTurn(drawing) {
    const delay = Math.min(Math.max(penFreeAt - performance.now(), 0), 2 * DRAWING_TIME);
    drawing.style.setProperty("--delay", `${delay}ms`);
    // What is on the board from the start is drawn all at once.
    if (shown) penFreeAt = performance.now() + delay + DRAWING_TIME;
    return drawing;
  }

  /** @param {Scene} scene */
  function draw(scene) {
    const { board, line = [], latest, suggested, toPlay, aimed } = scene;
    // The player's own mark never waits for the pen.
    if (shown?.toPlay) penFreeAt = 0;
    squares.forEach((square, index) => {
      const letter = board[index];
      square.classList.toggle("latest", index === latest?.square && line.length === 0);
      square.classList.toggle("vacated", index === latest?.fromSquare && line.length === 0);
      square.classList.toggle("winning", line.includes(index));
      square.classList.toggle("suggested", index === suggested?.square);
      if (letter === shown?.board[index]) return;
      fill(square, (letter === "X" || letter === "O") && inTurn(markDrawing(letter)));
    });
    if (String(line) !== String(shown?.line ?? [])) {
      fill(strike, line.length > 0 && inTurn(strikeDrawing(rules, line)));
    }
    fill(
      pointers,
      arrowDrawing(rules, suggested),
      aimed !== undefined &&
        crosshairDrawing(rules, aimed, board[aimed] === "." ? toPlay : undefined),
    );
    numbers?.pointTo(aimed ?? (suggested ?? latest)?.square);
    shown = scene;
  }

  return { element, draw };
}

/**
 * The numbers by which the coach names rows and columns. A screen reader has them on each square.
 * @param {Rules} rules
 */
function edgeNumbers(rules) {
  const upTo = (/** @type {number} */ length) =>
    Array.from({ length }, (_, index) => html("span", {}, String(index + 1)));
  const [rows, columns] = [upTo(rules.height), upTo(rules.width)];
  const element = html(
    "div",
    { "aria-hidden": "true" },
    html("div", { class: "numbers of-rows" }, ...rows),
    html("div", { class: "numbers of-columns" }, ...columns),
  );

  /** @param {number} [square] */
  function pointTo(square) {
    const at = square === undefined ? undefined : coordinates(rules, square);
    rows.forEach((number, row) => number.classList.toggle("pointed", row === at?.row));
    columns.forEach((number, column) => number.classList.toggle("pointed", column === at?.column));
  }

  return { element, pointTo };
}

/**
 * A board to look at, which a screen reader takes as one picture.
 * @type {(rules: Rules, scene: Scene, label?: string) => ReturnType<typeof drawnBoard>}
 */
export function boardPicture(rules, scene, label) {
  const squares = allSquares(rules).map(() => html("span", { class: "square" }));
  const picture = drawnBoard(rules, squares, html("div", { class: "squares" }, ...squares));
  if (label) {
    picture.element.setAttribute("role", "img");
    picture.element.setAttribute("aria-label", label);
  }
  picture.draw(scene);
  return picture;
}
