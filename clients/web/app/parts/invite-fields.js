// What only an invite can ask for: a series, and no spectators. Like the game, it is folded away.

import { allowsSpectators, boot } from "../state/boot.js";
import { choiceSummary, option, switchOption } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { facts, t } from "../ui/words.js";

/** With 0 there is no series. */
const WINS = [0, 2, 3, 5];

/** @param {import("./seat-form.js").SeatForm} form */
export function inviteFields(form) {
  const wins = () => Number(form.text("wins"));
  const isPrivate = () => form.entries.private === true;
  const nameOf = (/** @type {number} */ count) => t("form-series", { count });
  const view = () =>
    html(
      "details",
      { class: "game-choice series-choice" },
      choiceSummary("form-series-chosen", facts(nameOf(wins()), isPrivate() && t("form-private"))),
      html(
        "fieldset",
        { "aria-label": t("form-series-label") },
        WINS.map((count) =>
          option(form.radio("wins", `${count}`, count === wins()), html("b", {}, nameOf(count))),
        ),
      ),
      allowsSpectators &&
        !boot.privateRooms &&
        switchOption(t("form-private"), t("form-private-detail"), isPrivate(), (isOn) =>
          form.enter({ private: isOn }),
        ),
    );
  const take = () => ({ series: wins() ? { wins: wins() } : undefined, private: isPrivate() });
  return { view, take };
}
