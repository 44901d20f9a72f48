// The choice of clock, in the forms for a game between two people. Like the game, it is folded away.

import { clockId, clockName, CLOCKS, howTimeWorks } from "../game/variations.js";
import { choiceSummary, option } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";

/**
 * @param {import("./seat-form.js").SeatForm} form
 * @param {import("../../public/client/noughts.js").Clock} [usual] Chosen to begin with.
 */
export function clockFields(form, usual) {
  const take = () => CLOCKS.find((clock) => clockId(clock) === form.text("clock", clockId(usual)));
  const choices = () =>
    [undefined, ...CLOCKS].map((clock) =>
      option(
        form.radio("clock", clockId(clock), clock === take()),
        html("b", {}, clockName(clock)),
      ),
    );
  const view = () =>
    html(
      "div",
      {},
      html(
        "details",
        { class: "game-choice clock-choice" },
        choiceSummary("form-clock-chosen", clockName(take())),
        html(
          "fieldset",
          { "aria-label": t("form-clock"), "aria-describedby": "clock-meaning" },
          choices(),
        ),
      ),
      html("p", { id: "clock-meaning", class: "hint" }, howTimeWorks(take())),
    );
  return { view, take };
}
