// A board whose squares are buttons, for fingers, mice, keyboards and screen readers.

import { coordinates, landing, neighbor, smallBoardOf, STEPS } from "../game/squares.js";
import { place } from "../game/wording.js";
import { classes } from "../ui/elements.js";
import { focusAfterDrawing } from "../ui/focus.js";
import { html, memo } from "../ui/render.js";
import { language, t } from "../ui/words.js";
import { drawnBoard, markOn, squareClasses } from "./board.js";

/** @import { Rules } from "../../public/client/noughts.js" */
/** @import { Description } from "../ui/render.js" */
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
 * @returns {(scene: Scene, choices: Choices) => Description}
 */
export function playableBoard(rules, { onPress, onRoughPress }) {
  const { width, height } = rules;
  const unlessChanged = memo();
  let tabStop = Math.floor(height / 2) * width + Math.floor(width / 2);
  // Taken from the pointer, because Safari says that every click is a mouse's.
  let isTouch = false;

  /** @type {(click: { detail: number, currentTarget: Element }, square: number) => void} */
  function press({ detail: clicks, currentTarget }, square) {
    // A key's click has no count.
    const isRough = isTouch && clicks > 0 && currentTarget.clientWidth < FINGER_WIDTH;
    (isRough ? onRoughPress : onPress)(square);
  }

  /** @param {KeyboardEvent} event */
  function moveFocus(event) {
    const rowStart = tabStop - coordinates(rules, tabStop).column;
    const to = {
      ArrowLeft: neighbor(rules, tabStop, STEPS.Left) ?? tabStop,
      ArrowRight: neighbor(rules, tabStop, STEPS.Right) ?? tabStop,
      ArrowUp: neighbor(rules, tabStop, STEPS.Up) ?? tabStop,
      ArrowDown: neighbor(rules, tabStop, STEPS.Down) ?? tabStop,
      Home: event.ctrlKey ? 0 : rowStart,
      End: event.ctrlKey ? width * height - 1 : rowStart + width - 1,
    }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    tabStop = to;
    focusAfterDrawing('.square[tabindex="0"]');
  }

  /** @type {(scene: Scene, choices: Choices, square: number) => Description} */
  function cell(scene, { targets, pieces, picked }, square) {
    const isTarget = targets.includes(landing(rules, targets, square));
    const isPiece = pieces.includes(square);
    const isDestination = targets.includes(square) && (picked !== undefined || rules.gravity);
    const owner = scene.smallBoards?.[smallBoardOf(square)];
    const mark = scene.board[square] ?? ".";
    const label = [
      t("square", { mark: mark === "." ? "none" : mark, ...place(rules, square) }),
      scene.line?.includes(square) && t("square-winning"),
      (isDestination || (isTarget && rules.ultimate)) && t("square-in-reach"),
      (owner === "X" || owner === "O") && t("square-in-won-board", { mark: owner }),
      square === scene.fading && t("square-fading"),
      square === scene.suggested?.square && t("square-hinted"),
    ];
    const attributes = {
      class: classes(squareClasses(scene, square), isDestination && "destination"),
      tabindex: square === tabStop ? 0 : -1,
      "data-spare-focus": square === tabStop && "last",
      "aria-label": label.filter(Boolean).join(", "),
      "aria-disabled": String(!isTarget && !isPiece),
      "aria-pressed": isPiece && String(square === picked),
      onclick: (/** @type {any} */ event) => press(event, square),
      onfocus: () => (tabStop = square),
    };
    return html(
      "div",
      { role: "gridcell" },
      html("button", attributes, markOn(rules, scene, square)),
    );
  }

  /** @type {(scene: Scene, choices: Choices) => Description} */
  function board(scene, choices) {
    const rows = Array.from({ length: height }, (_, row) =>
      html(
        "div",
        { role: "row" },
        Array.from({ length: width }, (_, column) => cell(scene, choices, row * width + column)),
      ),
    );
    const attributes = {
      role: "grid",
      "aria-label": t("board", { width, height }),
      // Marks come and go, and it is still the same board.
      "data-meaning": "board",
      onpointerdown: (/** @type {PointerEvent} */ { pointerType }) =>
        (isTouch = pointerType !== "mouse"),
      onkeydown: moveFocus,
    };
    return drawnBoard(rules, scene, html("div", attributes, rows), {
      "data-to-play": scene.toPlay,
    });
  }

  return (scene, choices) =>
    unlessChanged([scene, choices, tabStop, language()], () => board(scene, choices));
}
