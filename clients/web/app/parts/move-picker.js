// Turns presses on a board into the moves that the server offers. Most take one press. A piece is
// picked up first, and a finger on small squares only aims.

import { allSquares, landing } from "../game/squares.js";
import { marksVanish } from "../game/variations.js";
import { place } from "../game/wording.js";
import { announce, toast } from "../ui/messages.js";
import { html, redraw } from "../ui/render.js";
import { language, t } from "../ui/words.js";
import { aimPad } from "./aim-pad.js";
import { playableBoard } from "./playable-board.js";

/** @import { Move, Rules } from "../../public/client/noughts.js" */
/** @import { Scene } from "./board.js" */

/** @type {(rules: Rules, scene: Scene, picked?: number) => import("./playable-board.js").Choices} */
function choicesIn(rules, { board, toPlay, playableSquares, legalMoves }, picked) {
  if (!toPlay) return { targets: [], pieces: [] };
  if (!legalMoves || marksVanish(rules)) {
    const isFree = (/** @type {number} */ square) => board[square] === ".";
    return { targets: playableSquares ?? allSquares(rules).filter(isFree), pieces: [] };
  }
  return {
    targets: legalMoves.filter((move) => move.fromSquare === picked).map(({ square }) => square),
    pieces: legalMoves.flatMap(({ fromSquare }) => fromSquare ?? []),
    picked,
  };
}

/**
 * @param {Rules} rules
 * @param {() => Scene} scene
 * @param {(move: Move) => void} onMove
 * @param {AbortSignal} signal
 */
export function movePicker(rules, scene, onMove, signal) {
  /** @type {{ turn?: string, picked?: number, aimed?: number }} */
  let halfMade = {};

  /** What has been picked or aimed at lasts only as long as its turn. */
  function current() {
    const turn = `${scene().toPlay} ${scene().board}`;
    if (halfMade.turn !== turn) halfMade = { turn };
    return halfMade;
  }

  /** @param {number} pressed */
  function press(pressed) {
    const [{ board, toPlay, fading }, { picked }] = [scene(), current()];
    const { targets, pieces } = choicesIn(rules, scene(), picked);
    const square = landing(rules, targets, pressed);
    if (targets.includes(square)) onMove({ square, fromSquare: picked ?? fading });
    else if (pieces.includes(square)) pick(square === picked ? undefined : square);
    else if (pieces.length > 0 && board[square] === toPlay)
      toast(t("piece-blocked"), { isCalm: true });
    else if (picked !== undefined && board[square] === ".")
      toast(t("piece-too-far"), { isCalm: true });
    else if (toPlay && square === fading) toast(t("mark-still-there"), { isCalm: true });
    else if (toPlay && rules.ultimate && board[square] === ".")
      toast(t("small-board-other"), { isCalm: true });
  }

  /** @param {number | undefined} piece */
  function pick(piece) {
    current().picked = piece;
    if (piece === undefined) return announce(t("piece-put-back"));
    const places = choicesIn(rules, scene(), piece).targets.map((to) =>
      t("place", place(rules, to)),
    );
    const list = new Intl.ListFormat(language(), { type: "disjunction" }).format(places);
    announce(t("piece-picked-up", { places: list }));
  }

  /** @param {number} pressed */
  function aim(pressed) {
    if (!scene().toPlay) return;
    const square = landing(rules, choicesIn(rules, scene()).targets, pressed);
    current().aimed = square;
    announce(t("aim-at", place(rules, square)));
  }

  /** @param {KeyboardEvent} event */
  function onkeydown({ key }) {
    if (key === "Escape" && current().picked !== undefined) pick(undefined);
  }

  /** @param {Event} event */
  function stopAimingIfOutside(event) {
    const isNear = (/** @type {any} */ node) => node.matches?.(".board-card, .aim-pad");
    if (!event.composedPath().some(isNear)) current().aimed = undefined;
    redraw();
  }

  // On the body, since Safari sends no click to the document from what is not a control.
  document.body.addEventListener("click", stopAimingIfOutside, { signal });
  // Touching the aimed square again does not play it: that may be a second try at its neighbor.
  const board = playableBoard(rules, { onPress: press, onRoughPress: aim });

  return {
    board() {
      const { picked, aimed } = current();
      const drawn = board({ ...scene(), aimed }, choicesIn(rules, scene(), picked));
      return html("div", { class: "card board-card", onkeydown }, drawn);
    },
    aimPad() {
      const { aimed } = current();
      if (aimed === undefined) return undefined;
      const isFree = scene().board[aimed] === ".";
      const isPlayable = choicesIn(rules, scene()).targets.includes(aimed);
      return aimPad(rules, { aimed, isFree, isPlayable }, { onAim: aim, onConfirm: press });
    },
  };
}
