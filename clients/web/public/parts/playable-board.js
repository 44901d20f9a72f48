// A board whose squares are buttons, for fingers, mice, keyboards and screen readers.

import { html, setAttribute } from "../app/dom.js";
import { allSquares, coordinates, neighbor, STEPS } from "../app/squares.js";
import { place } from "../app/wording.js";
import { drawnBoard } from "./board.js";

/** @import { Rules } from "../client/noughts.js" */
/** @import { Scene } from "./board.js" */

/**
 * @typedef {object} Choices
 * @property {number[]} targets The squares that a mark can go to now.
 * @property {number[]} pieces The squares whose piece can be picked up.
 * @property {number} [picked] The piece that is picked up.
 */

/** In pixels. On a narrower square a finger lands on the neighbor too often. */
const FINGER_WIDTH = 38;

/**
 * A labelled grid with one tab stop, in which the arrow keys move. Its buttons are never replaced
 * or disabled, so the focus stays where it is through every update.
 * @param {Rules} rules
 * @param {object} listeners
 * @param {(square: number) => void} listeners.onPress
 * @param {(square: number) => void} listeners.onRoughPress A touch that may have meant a neighbor.
 */
export function playableBoard(rules, { onPress, onRoughPress }) {
  const { width, height } = rules;
  // Taken from the pointer, because Safari says that every click is a mouse's.
  let isTouch = false;
  const squares = allSquares(rules).map((square) =>
    html("button", {
      class: "square",
      tabindex: -1,
      onpointerdown: (event) => (isTouch = event.pointerType !== "mouse"),
      onclick: (event) => (isRough(event) ? onRoughPress(square) : onPress(square)),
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

  /** @type {(click: MouseEvent) => boolean} A key's click has no count. */
  const isRough = ({ detail: clicks }) =>
    isTouch && clicks > 0 && grid.clientWidth / width < FINGER_WIDTH;

  /** @param {number} stop */
  function setTabStop(stop) {
    squares.forEach((button, square) => setAttribute(button, "tabindex", square === stop ? 0 : -1));
  }

  /** @type {(event: KeyboardEvent, from: number) => void} */
  function moveFocus(event, from) {
    const rowStart = from - coordinates(rules, from).column;
    const to = {
      ArrowLeft: neighbor(rules, from, STEPS.Left) ?? from,
      ArrowRight: neighbor(rules, from, STEPS.Right) ?? from,
      ArrowUp: neighbor(rules, from, STEPS.Up) ?? from,
      ArrowDown: neighbor(rules, from, STEPS.Down) ?? from,
      Home: event.ctrlKey ? 0 : rowStart,
      End: event.ctrlKey ? squares.length - 1 : rowStart + width - 1,
    }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    squares[to]?.focus();
  }

  /** @type {(scene: Scene, choices: Choices) => void} */
  function update(scene, { targets, pieces, picked }) {
    draw(scene);
    setAttribute(element, "data-to-play", scene.toPlay);
    squares.forEach((button, square) => {
      const [isTarget, isPiece] = [targets.includes(square), pieces.includes(square)];
      const isDestination = isTarget && picked !== undefined;
      const words = [
        scene.board[square] === "." ? "Empty" : scene.board[square],
        place(rules, square),
        scene.line?.includes(square) && "in the winning line",
        isDestination && "in reach",
        square === scene.suggested?.square && "the hint",
      ];
      button.classList.toggle("destination", isDestination);
      setAttribute(button, "aria-label", words.filter(Boolean).join(", "));
      setAttribute(button, "aria-disabled", String(!isTarget && !isPiece));
      setAttribute(button, "aria-pressed", isPiece && String(square === picked));
    });
  }

  setTabStop(Math.floor(height / 2) * width + Math.floor(width / 2));
  return {
    element,
    update,
    focus: (/** @type {FocusOptions} */ options = {}) =>
      squares.find((button) => button.tabIndex === 0)?.focus(options),
    reveal: (/** @type {number} */ square) => squares[square]?.scrollIntoView({ block: "nearest" }),
  };
}
