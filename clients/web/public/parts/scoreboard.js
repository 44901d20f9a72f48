// The two seats and the running score.

import { fill, html, setText } from "../app/dom.js";
import { letter } from "../app/view.js";
import { seatPortrait } from "./art.js";
import { markDrawing } from "./drawings.js";

/** @import { Mark, Presence } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

/** @param {View} view Its seats, once both are taken, never change. */
export function scoreboard(view) {
  const [x, o] = [seatCard(view, "MARK_X"), seatCard(view, "MARK_O")];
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

/** @type {(view: View, mark: Mark) => { element: HTMLElement, update(view: View, isOnline?: boolean): void }} */
function seatCard(view, mark) {
  const wins = html("p", { class: "wins" });
  const tag = html("span", { class: "seat-tag" });
  const element = html(
    "div",
    { class: `seat ${letter(mark).toLowerCase()}` },
    html("div", { class: "seat-face" }, seatPortrait(view.seat(mark)), markDrawing(letter(mark))),
    html(
      "p",
      { class: "seat-name" },
      html("bdi", {}, view.seat(mark)?.name),
      html("span", { class: "visually-hidden" }, ` plays ${letter(mark)}`),
    ),
    wins,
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
      const isHere = isOnline && view.isBetweenTwoPeople && !view.isClosed;
      setText(tag, view.you === mark ? "You" : isHere ? "Online" : "");
      tag.classList.toggle("online", view.you !== mark);
    },
  };
}
