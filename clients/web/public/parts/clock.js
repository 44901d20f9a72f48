// One side's clock. It only shows the time: whether that has run out is for the server to say.

import { html, setText } from "../app/dom.js";
import { clockFace, LITTLE_TIME } from "../app/durations.js";
import { announce } from "../app/messages.js";
import { client } from "../app/player.js";
import { name } from "../app/wording.js";
import { timeLeft } from "../client/noughts.js";

/** @import { Mark } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

const TENTH = 100;

/** @type {(view: View, mark: Mark, signal: AbortSignal) => { element: HTMLElement, update(view: View): void }} */
export function clock(view, mark, signal) {
  const label = view.you === mark ? "Your clock" : `${name(view, mark)}’s clock`;
  const element = html("p", { class: "clock", role: "timer", "aria-label": label });
  let timer = 0;
  /** The number of the last game in which the player was warned. */
  let warnedIn = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));

  function draw() {
    clearTimeout(timer);
    const { game } = view.room;
    if (!game || signal.aborted) return;
    const left = timeLeft(game, mark, client.serverNow());
    const isRunning = game.turn === mark && game.clocks?.turnStartTime !== undefined;
    const isLow = left < LITTLE_TIME;
    setText(element, clockFace(left));
    element.classList.toggle("running", isRunning);
    element.classList.toggle("low", isLow);
    if (!isRunning) return;

    // A timer is not read out as it changes, so this is all that a screen reader says of it.
    if (isLow && view.you === mark && warnedIn !== game.number) {
      warnedIn = game.number;
      announce("You have less than 10 seconds left.");
    }
    // Wakes just as the digits change, so that they change evenly.
    const step = left > LITTLE_TIME ? 1000 : TENTH;
    timer = setTimeout(draw, Math.ceil(left % step) || step);
  }

  return {
    element,
    update(latest) {
      view = latest;
      draw();
    },
  };
}
