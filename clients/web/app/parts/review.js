// The coach's part of a replay: which moves were mistakes, and what it says of the one on show.

import {
  faultyMoves,
  firstHopelessMove,
  losingMove,
  mistakeNames,
  verdict,
} from "../game/coach.js";
import { letter, moverOf } from "../game/view.js";
import { asPlayer, client } from "../state/player.js";
import { html } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { facts, sentences, t } from "../ui/words.js";
import { markDrawing } from "./drawings.js";

/** @import { Game, MoveReview } from "../../public/client/noughts.js" */

/**
 * Moves are numbered from 1 here, and 0 is the empty board.
 * @param {import("../game/view.js").View} view
 * @param {Game} game
 * @param {object} replay
 * @param {(move: number) => void} replay.goTo
 * @param {(lesson: number) => void} replay.onReviewed
 * @param {AbortSignal} signal
 */
export function reviewPanel({ room: { rules }, you }, game, { goTo, onReviewed }, signal) {
  /** @type {MoveReview[] | undefined} */
  let reviews;
  const asking = new Task(async () => {
    // The coach talks only to players, so a spectator may become a guest here.
    reviews = await asPlayer(() => client.reviewGame(rules, game, { signal, patience: 0 }));
    const [faulty, losing] = [faultyMoves(game, reviews, you), losingMove(game, reviews)];
    const mistake = faulty.find((index) => index === losing) ?? faulty[0];
    onReviewed((mistake ?? firstHopelessMove(game, reviews, you) ?? -1) + 1);
  }, signal);

  function summary() {
    if (asking.isBusy) return t("hint-thinking");
    return asking.problem
      ? sentences(t("hint-no-answer"), asking.problem)
      : reviews && verdict(game, reviews, you);
  }

  /** @type {(review: MoveReview, number: number, isShown: boolean) => import("../ui/render.js").Description} */
  function jump(review, number, isShown) {
    const mark = letter(moverOf(game, number - 1));
    const attributes = {
      "aria-label": t("review-jump-label", { number, mark, mistakes: mistakeNames(review) }),
      "aria-current": isShown && "step",
      onclick: () => goTo(number),
    };
    const oncreate = (/** @type {Element} */ marker) =>
      marker.parentElement?.scrollIntoView({ block: "nearest", inline: "center" });
    const marker = isShown && html("span", { hidden: true, oncreate });
    return html("button", attributes, markDrawing(mark), t("review-jump", { number }), marker);
  }

  /** @param {number} move */
  function panel(move) {
    const review = reviews?.[move - 1];
    const faulty = faultyMoves(game, reviews ?? [], you);
    const jumps = (reviews ?? []).flatMap((it, index) =>
      faulty.includes(index) ? jump(it, index + 1, index + 1 === move) : [],
    );
    const hasLost = losingMove(game, reviews ?? []) === move - 1;
    return html(
      "div",
      { class: "review" },
      jumps.length > 0 &&
        html("div", { class: "jumps", role: "group", "aria-label": t("review-mistakes") }, jumps),
      html(
        "div",
        { class: "note comment", role: "status" },
        review?.mistakes &&
          html("b", {}, facts(hasLost && t("mistake-losing-move"), mistakeNames(review))),
        review?.explanation && html("p", {}, review.explanation),
        review?.betterMove && html("p", { class: "better" }, t("review-star")),
      ),
      html(
        "p",
        { class: "verdict", role: "status", tabindex: -1, "data-spare-focus": "first" },
        summary(),
      ),
      !reviews &&
        asking.button(t(asking.problem ? "review-ask-again" : "review-ask"), { class: "button" }),
    );
  }

  const betterMove = (/** @type {number} */ move) => reviews?.[move - 1]?.betterMove;
  return { ask: asking.run, panel, betterMove };
}
