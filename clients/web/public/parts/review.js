// The coach's part of a replay: which moves were mistakes, and what it says of the one on show.

import { askForReview, mistakeNames, noAnswer, THINKING, verdict } from "../app/coach.js";
import { fill, html, setAttribute, setText, whileBusy } from "../app/dom.js";
import { letter, moverOf } from "../app/view.js";
import { markDrawing } from "./drawings.js";

/** @import { Game, MoveReview, Rules } from "../client/noughts.js" */

/**
 * Moves are numbered from 1 here, and 0 is the empty board.
 * @param {Rules} rules
 * @param {Game} game
 * @param {object} replay
 * @param {(move: number) => void} replay.goTo
 * @param {(firstMistake?: number) => void} replay.onReviewed
 * @param {AbortSignal} signal
 */
export function reviewPanel(rules, game, { goTo, onReviewed }, signal) {
  const summary = html("p", { class: "verdict", role: "status", tabindex: -1 });
  const askButton = html("button", { class: "button", onclick: ask }, "Ask the coach");
  const jumps = html("div", {
    class: "jumps",
    role: "group",
    "aria-label": "Mistakes",
    hidden: true,
  });
  const comment = html("div", { class: "note comment", role: "status" });
  const element = html(
    "div",
    { class: "review", hidden: !game.moves },
    jumps,
    comment,
    summary,
    askButton,
  );
  /** @type {MoveReview[]} */
  let reviews = [];
  /** @type {Map<number, HTMLElement>} By the number of the move that each leads to. */
  const jumpButtons = new Map();

  function ask() {
    whileBusy(askButton, fetchReviews);
  }

  async function fetchReviews() {
    setText(summary, THINKING);
    try {
      reviews = await askForReview(rules, game, signal);
    } catch (error) {
      if (signal.aborted) return;
      setText(summary, noAnswer(error));
      return setText(askButton, "Ask again");
    }
    listMistakes();
  }

  function listMistakes() {
    reviews.forEach((review, index) => {
      if (review.mistakes) jumpButtons.set(index + 1, jumpButton(review, index));
    });
    fill(jumps, ...jumpButtons.values());
    jumps.hidden = jumpButtons.size === 0;
    setText(summary, verdict(reviews));
    if (askButton === document.activeElement) summary.focus();
    askButton.remove();
    const [firstMistake] = jumpButtons.keys();
    onReviewed(firstMistake);
  }

  /** @type {(review: MoveReview, index: number) => HTMLElement} */
  function jumpButton(review, index) {
    const [mover, text] = [letter(moverOf(game, index)), `Move ${index + 1}`];
    const label = `${text} by ${mover}: ${mistakeNames(review)}`;
    const onclick = () => goTo(index + 1);
    return html("button", { "aria-label": label, onclick }, markDrawing(mover), text);
  }

  /** @param {number} move */
  function show(move) {
    const review = reviews[move - 1];
    for (const [number, button] of jumpButtons) {
      setAttribute(button, "aria-current", number === move && "step");
    }
    jumpButtons.get(move)?.scrollIntoView({ block: "nearest", inline: "center" });
    fill(
      comment,
      review?.mistakes && html("b", {}, mistakeNames(review)),
      review?.explanation && html("p", {}, review.explanation),
      review?.betterMove && html("p", { class: "better" }, "The star shows a better move."),
    );
  }

  const betterMove = (/** @type {number} */ move) => reviews[move - 1]?.betterMove;
  return { element, ask, show, betterMove };
}
