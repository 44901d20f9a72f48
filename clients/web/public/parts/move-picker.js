// Turns presses on a board into moves. Most take one press. A piece is picked up first, and a
// finger on small squares only aims.

import { announce } from "../app/messages.js";
import { allSquares, destinations, piecesInHand } from "../app/squares.js";
import { place } from "../app/wording.js";
import { aimPad } from "./aim-pad.js";
import { playableBoard } from "./playable-board.js";

/** @import { Move, Rules } from "../client/noughts.js" */
/** @import { Scene } from "./board.js" */

/** @type {(rules: Rules, scene: Scene, picked?: number) => import("./playable-board.js").Choices} */
function choicesIn(rules, { board, toPlay }, picked) {
  if (!toPlay) return { targets: [], pieces: [] };
  const squaresWith = (/** @type {string} */ letter) =>
    allSquares(rules).filter((square) => board[square] === letter);
  if (piecesInHand(rules, board, toPlay) > 0) return { targets: squaresWith("."), pieces: [] };
  return {
    targets: picked === undefined ? [] : destinations(rules, board, picked),
    pieces: squaresWith(toPlay).filter((piece) => destinations(rules, board, piece).length > 0),
    picked,
  };
}

/**
 * @param {Rules} rules
 * @param {(move: Move) => void} onMove
 */
export function movePicker(rules, onMove) {
  /** @type {Scene} */
  let scene = { board: "" };
  /** @type {number | undefined} */
  let picked;
  /** @type {number | undefined} */
  let aimed;

  // Touching the aimed square again does not play it: that may be a second try at its neighbor.
  const board = playableBoard(rules, { onPress: press, onRoughPress: aim });
  const pad = aimPad(rules, { onAim: aim, onConfirm: press });
  board.element.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && picked !== undefined) pick(undefined);
  });

  /** @param {number} square */
  function press(square) {
    const { targets, pieces } = choicesIn(rules, scene, picked);
    if (targets.includes(square)) onMove({ square, fromSquare: picked });
    else if (pieces.includes(square)) pick(square === picked ? undefined : square);
  }

  /** @param {number | undefined} piece */
  function pick(piece) {
    picked = piece;
    draw();
    const places = choicesIn(rules, scene, picked).targets.map((square) => place(rules, square));
    announce(piece === undefined ? "Put back." : `Picked up. It can go to ${places.join(" or ")}.`);
  }

  /** @param {number} square */
  function aim(square) {
    if (!scene.toPlay) return;
    aimed = square;
    draw();
    board.reveal(square);
    announce(`Aiming at ${place(rules, square)}.`);
  }

  function draw() {
    board.update({ ...scene, aimed }, choicesIn(rules, scene, picked));
    if (aimed !== undefined) return pad.show(aimed, scene.board[aimed] === ".");
    if (pad.element.contains(document.activeElement)) board.focus();
    pad.hide();
  }

  /** @param {Scene} next */
  function update(next) {
    if (next.board !== scene.board || next.toPlay !== scene.toPlay) picked = aimed = undefined;
    scene = next;
    draw();
  }

  return { element: board.element, aimPad: pad.element, update, focus: board.focus };
}
