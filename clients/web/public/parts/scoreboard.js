// The two seats, their clocks and the running score.

import { fill, html, setText } from "../app/dom.js";
import { letter } from "../app/view.js";
import { seatPortrait } from "./art.js";
import { clock } from "./clock.js";
import { markDrawing } from "./drawings.js";

/** @import { Mark, Presence } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

/**
 * @param {View} view Its seats, once both are taken, are drawn only once.
 * @param {AbortSignal} signal
 */
export function scoreboard(view, signal) {
  const [x, o] = [seatCard(view, "MARK_X", signal), seatCard(view, "MARK_O", signal)];
  const draws = html("b", { class: "score" });
  const element = html(
    "section",
    { class: "scoreboard", "aria-label": "Score" },
    x.element,
    html("p", { class: "draws" }, draws, html("small", {}, " Cat’s games")),
    o.element,
  );

  /** @type {(view: View, presence?: Presence) => void} */
  function update(view, presence) {
    x.update(view, presence?.xOnline);
    o.update(view, presence?.oOnline);
    setText(draws, String(view.draws));
  }

  return { element, update };
}

/** @type {(view: View, mark: Mark, signal: AbortSignal) => { element: HTMLElement, update(view: View, isOnline?: boolean): void }} */
function seatCard(view, mark, signal) {
  const time = view.room.rules.clock && clock(view, mark, signal);
  const wins = html("p", { class: "wins" });
  const tag = html("span", { class: "seat-tag" });
  const element = html(
    "div",
    { class: `seat ${letter(mark).toLowerCase()}` },
    html("div", { class: "seat-face" }, seatPortrait(view.seat(mark)), markDrawing(letter(mark))),
    html(
      "p",
      { class: view.seat(mark)?.deleted ? "seat-name deleted" : "seat-name" },
      html("bdi", {}, view.seat(mark)?.name),
      html("span", { class: "visually-hidden" }, ` plays ${letter(mark)}`),
    ),
    wins,
    time?.element,
    tag,
  );

  return {
    element,
    update(view, isOnline) {
      const { game } = view.room;
      const count = view.wins(mark);
      element.classList.toggle("active", (game?.turn ?? game?.result?.winner) === mark);
      fill(
        wins,
        html("b", { class: "score" }, String(count)),
        html("small", {}, count === 1 ? " win" : " wins"),
      );
      time?.update(view);
      const isHere = isOnline && view.isBetweenTwoPeople && !view.isClosed;
      setText(tag, view.you === mark ? "You" : isHere ? "Online" : "");
      tag.classList.toggle("online", view.you !== mark);
    },
  };
}
