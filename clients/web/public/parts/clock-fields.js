// The choice of clock, in the forms for a game between two people. Like the game, it is folded away.

import { html, setText } from "../app/dom.js";
import { clockName, CLOCKS, howTimeWorks } from "../app/variations.js";
import { choiceSummary, option } from "./options.js";

export function clockFields() {
  const choices = [undefined, ...CLOCKS].map((clock) => ({
    clock,
    radio: html("input", { type: "radio", name: "clock", checked: !clock }),
  }));
  const chosenName = html("b");
  const meaning = html("p", { id: "clock-meaning", class: "hint" });
  const take = () => choices.find(({ radio }) => radio.checked)?.clock;

  function showChoice() {
    const clock = take();
    setText(chosenName, clock ? clockName(clock) : "None");
    setText(meaning, clock ? howTimeWorks(clock) : "Take your time over each move.");
  }

  const labels = choices.map(({ clock, radio }) =>
    option(radio, html("b", {}, clock ? clockName(clock) : "No clock")),
  );
  const element = html(
    "details",
    { class: "game-choice clock-choice", onchange: showChoice },
    choiceSummary("Clock", chosenName),
    html("fieldset", { "aria-label": "Clock", "aria-describedby": meaning.id }, ...labels),
    meaning,
  );
  showChoice();
  return { element, take };
}
