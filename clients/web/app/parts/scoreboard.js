// The two seats, their clocks and the running score.

import { letter } from "../game/view.js";
import { seatName } from "../game/wording.js";
import { boxedName, classes, unseen } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { rich, t } from "../ui/words.js";
import { seatPortrait } from "./art.js";
import { clock } from "./clock.js";
import { markDrawing } from "./drawings.js";

/** @import { Mark, Presence } from "../../public/client/noughts.js" */
/** @import { View } from "../game/view.js" */
/** @import { Description } from "../ui/render.js" */

/** A name with more characters, as most aliases have, is set smaller. */
const LONG_NAME = 12;

/** @type {(view: View, presence?: Presence) => Description} */
export const scoreboard = (view, presence) =>
  html(
    "section",
    { class: "scoreboard", "aria-label": t("score") },
    seat(view, "MARK_X", presence?.xOnline),
    html("p", { class: "draws" }, counted("score-draws-counted", view.draws)),
    seat(view, "MARK_O", presence?.oOnline),
  );

/** @type {(id: string, count: number) => (string | Description)[]} */
const counted = (id, count) =>
  rich(id, { count, figure: html("b", { class: "score" }, String(count)) });

/** @type {(view: View, mark: Mark, isOnline?: boolean) => Description} */
function seat(view, mark, isOnline) {
  const { game, rules } = view.room;
  const isActive = (game?.turn ?? game?.result?.winner) === mark;
  const isHere = isOnline && view.isBetweenTwoPeople && !view.isClosed;
  return html(
    "div",
    { class: classes("seat", letter(mark).toLowerCase(), isActive && "active") },
    html("div", { class: "seat-face" }, seatPortrait(view.seat(mark)), markDrawing(letter(mark))),
    html(
      "p",
      {
        class: classes(
          "seat-name",
          seatName(view, mark).length > LONG_NAME && "long",
          view.seat(mark)?.deleted && "deleted",
        ),
      },
      boxedName(seatName(view, mark)),
      " ",
      unseen(t("seat-plays", { mark: letter(mark) })),
    ),
    html("p", { class: "wins" }, counted("score-wins-counted", view.wins(mark))),
    view.you === mark
      ? html("span", { class: "seat-tag" }, t("you"))
      : isHere && html("span", { class: "seat-tag online" }, t("seat-online")),
    rules.clock ? clock(view, mark) : [],
  );
}
