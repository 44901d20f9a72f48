// A finished game, move by move, with the coach's review if it is asked for.

import { smallBoardsOf, withMove } from "../game/squares.js";
import { marksVanish } from "../game/variations.js";
import { letter, moverOf } from "../game/view.js";
import * as wording from "../game/wording.js";
import { hasFeature } from "../state/boot.js";
import { closeOnBack } from "../state/router.js";
import { closeButton, openDialog } from "../ui/dialog.js";
import { buttons } from "../ui/elements.js";
import { html, redraw } from "../ui/render.js";
import { sentences, t } from "../ui/words.js";
import { boardPicture } from "./board.js";
import { reviewPanel } from "./review.js";

/** @import { Game, Rules } from "../../public/client/noughts.js" */
/** @import { LiveRoom } from "../state/live-room.js" */

const TIME_PER_MOVE = 900;

/** @type {(live: LiveRoom, game: Game, options?: { asksCoach?: boolean }) => void} */
export const openReplay = (live, game, { asksCoach = false } = {}) =>
  openDialog((closed) => replay(live, game, asksCoach, closed), live.signal);

/** @type {(rules: Rules, game: Game, count: number) => import("./board.js").Scene} */
function sceneAfter(rules, game, count) {
  const moves = game.moves ?? [];
  let board = ".".repeat(game.board.length);
  for (const [index, move] of moves.slice(0, count).entries()) {
    board = withMove(board, letter(moverOf(game, index)), move);
  }
  const line = count === moves.length ? game.result?.line : undefined;
  // Nobody plays in a closed small board, so one with moves to come is still open.
  const open = smallBoardsOf(moves.slice(count).map(({ square }) => square));
  const smallBoards = game.smallBoards?.replace(/./g, (end, at) => (open.includes(at) ? "." : end));
  const fading = marksVanish(rules) ? moves[count]?.fromSquare : undefined;
  // This lights the small board of the next move.
  const next = rules.ultimate ? moves[count]?.square : undefined;
  const playableSquares = next === undefined ? undefined : [next];
  return { board, latest: moves[count - 1], line, smallBoards, fading, playableSquares };
}

/** @type {(live: LiveRoom, game: Game, asksCoach: boolean, closed: AbortSignal) => () => import("../ui/dialog.js").DialogView} */
function replay(live, game, asksCoach, closed) {
  const [{ rules }, last] = [live.view.room, game.moves?.length ?? 0];
  let count = 0;
  let timer = 0;
  // The move to learn from is shown at once, unless the viewer has begun to look around.
  const onReviewed = (/** @type {number} */ lesson) => show(count || lesson);
  const review = reviewPanel(live.view, game, { goTo, onReviewed }, closed);
  closeOnBack(closed);
  closed.addEventListener("abort", stop);
  if (asksCoach) review.ask();

  /** @param {number} moves */
  function show(moves) {
    count = Math.min(Math.max(moves, 0), last);
    if (count === last) stop();
    redraw();
  }

  /** @param {number} moves */
  function goTo(moves) {
    stop();
    show(moves);
  }

  function play() {
    timer = setInterval(() => show(count + 1), TIME_PER_MOVE);
    show(count === last ? 0 : count + 1);
  }

  function stop() {
    clearInterval(timer);
    timer = 0;
  }

  const caption = () =>
    sentences(
      count === 0 ? t("replay-empty") : t("replay-move", { number: count, last }),
      count > 0 && wording.move(live.view, game, count - 1),
      count === last && wording.result(live.view, game),
    );

  /** @type {(label: string, moves: number) => import("../ui/render.js").Description} */
  const step = (label, moves) =>
    html("button", { "data-repeatable": true, onclick: () => goTo(count + moves) }, label);

  return () => ({
    title: t("replay-title", { number: game.number }),
    look: "replay",
    content: [
      boardPicture(rules, {
        ...sceneAfter(rules, game, count),
        suggested: review.betterMove(count),
      }),
      html(
        "div",
        { class: "replay-side" },
        html("p", { class: "replay-caption", role: "status" }, caption()),
        html("input", {
          type: "range",
          max: last,
          value: String(count),
          "aria-label": t("replay-slider"),
          oninput: ({ target }) => goTo(target.valueAsNumber),
        }),
        buttons(
          step(t("replay-back"), -1),
          html(
            "button",
            { class: "primary", autofocus: true, onclick: timer ? stop : play },
            t(timer ? "replay-pause" : "replay-play"),
          ),
          step(t("replay-next"), 1),
        ),
        last > 0 && hasFeature("coach") && review.panel(count),
      ),
      closeButton(),
    ],
  });
}
