// A finished game, move by move.

import { html, setText } from "../app/dom.js";
import { letter, moverOf } from "../app/view.js";
import * as wording from "../app/wording.js";
import { boardPicture } from "./board.js";
import { openDialog } from "./dialog.js";

/** @import { Game } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

const TIME_PER_MOVE = 900;

/** @type {(game: Game, count: number) => import("./board.js").Position} */
function positionAfter(game, count) {
  const moves = game.moves ?? [];
  const squares = Array.from(game.board, () => ".");
  moves
    .slice(0, count)
    .forEach(({ square }, index) => (squares[square] = letter(moverOf(game, index))));
  const line = count === moves.length ? game.result?.line : undefined;
  return { board: squares.join(""), latest: moves[count - 1]?.square, line };
}

/** @type {(view: View, game: Game, signal: AbortSignal) => void} */
export function openReplay(view, game, signal) {
  const sentences = wording.moves(view, game);
  const last = sentences.length;
  const picture = boardPicture(view.room.rules, positionAfter(game, 0));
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
    picture.draw(positionAfter(game, count));
    slider.value = String(count);
    const move =
      count === 0 ? "The board is empty." : `Move ${count} of ${last}. ${sentences[count - 1]}`;
    const ending = count === last && game.result ? ` ${wording.result(view, game.result)}` : "";
    setText(caption, move + ending);
    if (count === last) stop();
  }

  /** @param {number} moves */
  function goTo(moves) {
    stop();
    show(moves);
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
    [picture.element, caption, slider, controls, close],
    signal,
  );
  dialog.classList.add("replay");
  dialog.addEventListener("close", stop);
}
