// A finished game, move by move, with the coach's review if it is asked for.

import { html, setText } from "../app/dom.js";
import { withMove } from "../app/squares.js";
import { letter, moverOf } from "../app/view.js";
import * as wording from "../app/wording.js";
import { boardPicture } from "./board.js";
import { openDialog } from "./dialog.js";
import { reviewPanel } from "./review.js";

/** @import { Game } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

const TIME_PER_MOVE = 900;

/** @type {(game: Game, count: number) => import("./board.js").Scene} */
function sceneAfter(game, count) {
  const moves = game.moves ?? [];
  let board = ".".repeat(game.board.length);
  for (const [index, move] of moves.slice(0, count).entries()) {
    board = withMove(board, letter(moverOf(game, index)), move);
  }
  const line = count === moves.length ? game.result?.line : undefined;
  return { board, latest: moves[count - 1], line };
}

/** @type {(view: View, game: Game, signal: AbortSignal) => { askCoach(): void }} */
export function openReplay(view, game, signal) {
  const sentences = wording.moves(view, game);
  const last = sentences.length;
  const closing = new AbortController();
  const picture = boardPicture(view.room.rules, sceneAfter(game, 0));
  const review = reviewPanel(view.room.rules, game, { goTo, onReviewed }, closing.signal);
  const caption = html("p", { class: "replay-caption", role: "status" });
  const slider = html("input", {
    type: "range",
    max: last,
    "aria-label": "Move",
    oninput: () => goTo(slider.valueAsNumber),
  });
  const playButton = html("button", {
    class: "primary",
    autofocus: true,
    onclick: () => (timer ? stop() : play()),
  });
  let count = 0;
  let timer = 0;

  /** @param {number} moves */
  function show(moves) {
    count = Math.min(Math.max(moves, 0), last);
    picture.draw({ ...sceneAfter(game, count), suggested: review.betterMove(count) });
    review.show(count);
    slider.value = String(count);
    const move =
      count === 0 ? "The board is empty." : `Move ${count} of ${last}. ${sentences[count - 1]}`;
    const ending = count === last && game.result ? ` ${wording.result(view, game)}` : "";
    setText(caption, move + ending);
    if (count === last) stop();
  }

  /** @param {number} moves */
  function goTo(moves) {
    stop();
    show(moves);
  }

  /** @param {number} [firstMistake] Shown at once, unless the viewer has begun to look around. */
  function onReviewed(firstMistake) {
    show(count || (firstMistake ?? 0));
  }

  function play() {
    setText(playButton, "Pause");
    timer = setInterval(() => show(count + 1), TIME_PER_MOVE);
    show(count === last ? 0 : count + 1);
  }

  function stop() {
    clearInterval(timer);
    timer = 0;
    setText(playButton, "Play");
  }

  const controls = html(
    "div",
    { class: "buttons" },
    html("button", { onclick: () => goTo(count - 1) }, "Back"),
    playButton,
    html("button", { onclick: () => goTo(count + 1) }, "Next"),
  );
  const close = html("button", { class: "quiet corner", onclick: () => dialog.close() }, "Close");
  goTo(0);
  const dialog = openDialog(
    `Game ${game.number}`,
    [
      picture.element,
      html("div", { class: "replay-side" }, caption, slider, controls, review.element),
      close,
    ],
    signal,
  );
  dialog.classList.add("replay");
  dialog.addEventListener("close", () => {
    stop();
    closing.abort();
  });
  return { askCoach: review.ask };
}
