// In a rated room: what counts, and what it did to both players' ratings.

import { changeText, ownChangeInWords } from "../game/ratings.js";
import { MARKS } from "../game/view.js";
import { name } from "../game/wording.js";
import { leaderboardPath } from "../state/address.js";
import { hasFeature } from "../state/boot.js";
import { awaitRatingChanges } from "../state/ratings.js";
import { hint, waitingLine } from "../ui/elements.js";
import { explain } from "../ui/failures.js";
import { announce } from "../ui/messages.js";
import { html, redraw } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @import { Mark, RatingChanges } from "../../public/client/noughts.js" */

/** @param {import("../state/live-room.js").LiveRoom} live */
export function ratingPanel(live) {
  /** @type {{ isDone?: boolean, changes?: RatingChanges, problem?: string } | undefined} */
  let answer;

  const changeOf = (/** @type {Mark | undefined} */ mark) =>
    mark && answer?.changes?.[mark === "MARK_X" ? "x" : "o"];
  const isRatedGame = () => live.view.isBeforeRematch;
  const isOver = () => !isRatedGame() || (live.view.room.game?.result && !live.view.isInSeries);

  live.onChange(() => live.view.room.rated && isOver() && !answer && ask());

  async function ask() {
    answer = {};
    try {
      answer = { isDone: true, changes: await awaitRatingChanges(live.view, live.signal) };
    } catch (error) {
      if (!live.signal.aborted) answer = { problem: explain(error) };
    }
    const own = changeOf(live.view.you);
    if (own && isRatedGame()) announce(ownChangeInWords(own));
    redraw();
  }

  function outcome() {
    if (!isOver())
      return html("p", {}, t(live.view.hasLongSeries ? "rating-counts-series" : "rating-counts"));
    if (live.view.room.ratingCancelled) return html("p", {}, t("rating-not-played"));
    if (answer?.problem) return html("p", {}, answer.problem);
    if (!answer?.isDone) return waitingLine(t("rating-working"));
    if (!answer.changes) return html("p", {}, t("rating-not-finished"));
    return html(
      "div",
      {},
      !isRatedGame() && html("b", {}, t("rating-of-first-game")),
      html("dl", {}, MARKS.map(row)),
      MARKS.some((mark) => changeOf(mark)?.provisional) && hint(t("rating-provisional")),
    );
  }

  /** @param {Mark} mark */
  function row(mark) {
    const change = changeOf(mark);
    const who = live.view.you === mark ? t("you") : name(live.view, mark);
    return change && html("div", {}, html("dt", {}, who), html("dd", {}, changeText(change)));
  }

  return {
    panel: () =>
      live.view.wasRated &&
      html(
        "section",
        { class: "note ratings", "aria-label": t("ratings") },
        outcome(),
        isOver() && !(live.view.isClosed && isRatedGame()) && hint(t("rating-not-for-rematches")),
        hasFeature("leaderboard") &&
          html("a", { href: leaderboardPath(live.view.room.rules) }, t("leaderboard")),
      ),
    /** The player's own change, for as long as the rated game is the one on the board. */
    headline() {
      const own = changeOf(live.view.you);
      return own && isRatedGame() ? t("rating-own", { change: changeText(own) }) : undefined;
    },
  };
}
