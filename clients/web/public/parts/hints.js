// The Hint button, and the coach's answer. Between two people there is none.

import { askForHint, noAnswer, THINKING } from "../app/coach.js";
import { html, setAttribute, setText } from "../app/dom.js";

/** @import { Move, Position } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

/**
 * @param {object} listeners
 * @param {() => void} listeners.onSuggestion There is now a move to mark on the board.
 * @param {() => void} listeners.onFocusLost The button had the focus, and has gone.
 * @param {AbortSignal} signal
 */
export function hints({ onSuggestion, onFocusLost }, signal) {
  const button = html("button", { onclick: ask }, "Hint");
  const advice = html("p", { class: "note advice", role: "status" });
  /** @type {Position | undefined} Set on the player's turn. */
  let position;
  /** @type {Move | undefined} */
  let suggestion;
  /** @type {AbortController | undefined} Set once the coach has been asked about this position. */
  let question;
  signal.addEventListener("abort", drop);

  async function ask() {
    if (!position || question) return;
    const asked = (question = new AbortController());
    setText(advice, THINKING);
    try {
      const analysis = await askForHint(position, asked.signal);
      asked.signal.throwIfAborted();
      suggestion = analysis.moves[0]?.move;
      setText(advice, analysis.advice);
      onSuggestion();
    } catch (error) {
      if (asked.signal.aborted) return;
      question = undefined;
      setText(advice, `${noAnswer(error)} Press Hint to try again.`);
    }
    advice.scrollIntoView({ block: "nearest" });
  }

  /** Forgets the hint, and the one on its way: they are about a board that is gone. */
  function drop() {
    question?.abort();
    question = suggestion = undefined;
    setText(advice, "");
  }

  /** @param {View} view */
  function update({ room: { rules, game }, isSeated, isBetweenTwoPeople, markToPlay: turn }) {
    const next = game && turn && { rules, board: game.board, turn };
    if (next?.board !== position?.board || next?.turn !== position?.turn) drop();
    position = next;
    const hadFocus = button === document.activeElement;
    // While the computer thinks, the button keeps its place and the focus.
    setAttribute(button, "aria-disabled", String(!position));
    button.hidden = !isSeated || isBetweenTwoPeople || !game?.turn;
    if (hadFocus && button.hidden) onFocusLost();
  }

  return { button, advice, update, drop, suggestion: () => suggestion };
}
