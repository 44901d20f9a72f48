// What a table has once its room has closed.

import { tally } from "../game/wording.js";
import { hasFeature } from "../state/boot.js";
import { findNewOpponent } from "../state/commands.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @import { View } from "../game/view.js" */

/** @param {View} view */
export function finalScore(view) {
  const counts = tally(view).map(([label, count]) =>
    html("div", {}, html("dt", {}, label), html("dd", {}, String(count))),
  );
  return html(
    "section",
    {
      class: "card ending",
      tabindex: -1,
      "aria-label": t("score-final"),
      "data-spare-focus": "first",
    },
    view.wasCalledOff && view.room.game?.number === 1
      ? html("p", {}, t("score-none"))
      : [html("h2", {}, t("score-final")), html("dl", {}, counts)],
  );
}

/** @param {View} view */
export const waysOn = (view) => [
  view.isClosed &&
    view.isQuickMatch &&
    hasFeature("quick-match") &&
    view.isSeated &&
    html("button", { onclick: () => findNewOpponent(view) }, t("command-new-opponent")),
  view.isClosed && html("a", { class: "button primary", href: "./" }, t("start-a-new-game")),
];
