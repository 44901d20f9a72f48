// The choice of clock, in the forms for a game between two people. Like the game, it is folded away.

import { html, setText } from "../app/dom.js";
import { clockName, CLOCKS, howTimeWorks } from "../app/variations.js";
import { choiceSummary, option } from "./options.js";

const OWN_PACE = "Your own pace";

/** @param {import("../client/noughts.js").Clock} [usual] Chosen to begin with. */
export function clockFields(usual) {
  const choices = [undefined, ...CLOCKS].map((clock) => ({
    clock,
    radio: html("input", { type: "radio", name: "clock", checked: clock === usual }),
  }));
  const chosenName = html("b");
  const meaning = html("p", { id: "clock-meaning", class: "hint" });
  const take = () => choices.find(({ radio }) => radio.checked)?.clock;

  function showChoice() {
    const clock = take();
    setText(chosenName, clock ? clockName(clock) : OWN_PACE);
    setText(
      meaning,
      clock
        ? howTimeWorks(clock)
        : "No clock: take your time. So can the other player, and you may wait days for a move.",
    );
  }

  const labels = choices.map(({ clock, radio }) =>
    option(radio, html("b", {}, clock ? clockName(clock) : OWN_PACE)),
  );
  const details = html(
    "details",
    { class: "game-choice clock-choice", onchange: showChoice },
    choiceSummary("Clock", chosenName),
    html("fieldset", { "aria-label": "Clock", "aria-describedby": meaning.id }, ...labels),
  );
  showChoice();
  return { element: html("div", {}, details, meaning), take };
}
