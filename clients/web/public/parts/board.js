// A board of any size. It draws what it is given, and knows nothing of what wins.

import { fill, html } from "../app/dom.js";
import { place } from "../app/wording.js";
import { gridDrawing, markDrawing, strikeDrawing } from "./art.js";

/** @import { Rules } from "../client/noughts.js" */

/**
 * @typedef {object} Position
 * @property {string} board As in `Game.board`.
 * @property {number[]} [line] The squares to strike through.
 * @property {number} [latest] The square to highlight.
 * @property {"X" | "O"} [toPlay] Set if a press would place this mark.
 */

/** Marks that come together, like a move and the computer's answer, are drawn this far apart. */
const DRAWING_TIME = 320;

/**
 * The drawing that a playable board and a picture of one have in common.
 * @param {Rules} rules
 * @param {HTMLElement[]} squares
 * @param {HTMLElement} grid Holds the squares.
 */
function drawnBoard(rules, squares, grid) {
  const strike = html("div");
  const element = html("div", { class: "board" }, gridDrawing(rules), grid, strike);
  element.style.setProperty("--columns", String(rules.width));
  element.style.setProperty("--rows", String(rules.height));
  /** @type {Position | undefined} */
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

  /** @param {Position} position */
  function draw(position) {
    const { board, line = [], latest } = position;
    // The player's own mark never waits for the pen.
    if (shown?.toPlay) penFreeAt = 0;
    squares.forEach((square, index) => {
      const letter = board[index];
      square.classList.toggle("latest", index === latest && line.length === 0);
      square.classList.toggle("winning", line.includes(index));
      if (letter === shown?.board[index]) return;
      fill(square, (letter === "X" || letter === "O") && inTurn(markDrawing(letter)));
    });
    if (String(line) !== String(shown?.line ?? [])) {
      fill(strike, line.length > 0 && inTurn(strikeDrawing(rules, line)));
    }
    shown = position;
  }

  return { element, draw };
}

/**
 * A board to look at, which a screen reader takes as one picture.
 * @type {(rules: Rules, position: Position, label?: string) => ReturnType<typeof drawnBoard>}
 */
export function boardPicture(rules, position, label) {
  const length = rules.width * rules.height;
  const squares = Array.from({ length }, () => html("span", { class: "square" }));
  const picture = drawnBoard(rules, squares, html("div", { class: "squares" }, ...squares));
  if (label) {
    picture.element.setAttribute("role", "img");
    picture.element.setAttribute("aria-label", label);
  }
  picture.draw(position);
  return picture;
}

/**
 * A labelled grid with one tab stop, in which the arrow keys move. Its buttons are never replaced
 * or disabled, so the focus stays where it is through every update.
 * @param {Rules} rules
 * @param {(square: number) => void} onPress
 */
export function playableBoard(rules, onPress) {
  const { width, height } = rules;
  const squares = Array.from({ length: width * height }, (_, square) =>
    html("button", {
      class: "square",
      tabindex: -1,
      onclick: () => onPress(square),
      onfocus: () => setTabStop(square),
      onkeydown: (event) => moveFocus(event, square),
    }),
  );
  const rows = Array.from({ length: height }, (_, row) => {
    const buttons = squares.slice(row * width, (row + 1) * width);
    const cells = buttons.map((button) => html("div", { role: "gridcell" }, button));
    return html("div", { role: "row" }, ...cells);
  });
  const label = `Board, ${width} by ${height}`;
  const grid = html("div", { role: "grid", "aria-label": label }, ...rows);
  const { element, draw } = drawnBoard(rules, squares, grid);

  /** @param {number} stop */
  function setTabStop(stop) {
    squares.forEach((button, square) => (button.tabIndex = square === stop ? 0 : -1));
  }

  /** @type {(event: KeyboardEvent, from: number) => void} */
  function moveFocus(event, from) {
    const column = from % width;
    const to = {
      ArrowLeft: column > 0 ? from - 1 : from,
      ArrowRight: column < width - 1 ? from + 1 : from,
      ArrowUp: from - width,
      ArrowDown: from + width,
      Home: event.ctrlKey ? 0 : from - column,
      End: event.ctrlKey ? squares.length - 1 : from - column + width - 1,
    }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    squares[to]?.focus();
  }

  /** @param {Position} position */
  function update(position) {
    draw(position);
    element.dataset.toPlay = position.toPlay ?? "";
    squares.forEach((button, square) => {
      const isEmpty = position.board[square] === ".";
      const content = isEmpty ? "Empty" : position.board[square];
      const winning = position.line?.includes(square) ? ", in the winning line" : "";
      button.setAttribute("aria-label", `${content}, ${place(rules, square)}${winning}`);
      button.setAttribute("aria-disabled", String(!isEmpty || !position.toPlay));
    });
  }

  setTabStop(Math.floor(height / 2) * width + Math.floor(width / 2));
  return { element, update, focus: () => squares.find((button) => button.tabIndex === 0)?.focus() };
}
