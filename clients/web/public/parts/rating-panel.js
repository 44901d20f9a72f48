// In a rated room: what counts, and what it did to both players' ratings.

import { leaderboardPath } from "../app/address.js";
import { fill, html } from "../app/dom.js";
import { explain } from "../app/failures.js";
import { announce } from "../app/messages.js";
import { awaitRatingChanges, changeText, ownChangeInWords, PROVISIONAL } from "../app/ratings.js";
import { MARKS } from "../app/view.js";
import { name } from "../app/wording.js";

/** @import { Mark, RatingChanges } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

const NOT_PLAYED = "The rated game ended before both players had moved, so no rating has changed.";

/**
 * @param {View} view
 * @param {() => void} onChanges The headline is now known.
 * @param {AbortSignal} signal
 */
export function ratingPanel(view, onChanges, signal) {
  const outcome = html("div", {}, html("p", {}, "This game is rated."));
  const rematches = html("p", { class: "hint", hidden: true }, "Rematches are not rated.");
  const element = html(
    "section",
    { class: "note ratings", "aria-label": "Ratings", hidden: !view.wasRated },
    outcome,
    rematches,
    html("a", { href: leaderboardPath(view.room.rules) }, "Leaderboard"),
  );
  /** @type {RatingChanges | undefined} */
  let changes;
  let hasAsked = false;

  const changeOf = (/** @type {Mark} */ mark) => changes?.[mark === "MARK_X" ? "x" : "o"];
  const say = (/** @type {string} */ text) => fill(outcome, html("p", {}, text));

  async function ask() {
    hasAsked = true;
    say("Working out the new ratings…");
    try {
      changes = await awaitRatingChanges(view.room, signal);
    } catch (error) {
      if (!signal.aborted) say(explain(error));
      return;
    }
    if (!changes) return say("The rated game was not finished, so no rating has changed.");
    const isProvisional = changes.x?.provisional || changes.o?.provisional;
    fill(
      outcome,
      html("dl", {}, ...MARKS.map(row)),
      isProvisional && html("p", { class: "hint" }, PROVISIONAL),
    );
    const own = view.you && changeOf(view.you);
    if (own) announce(ownChangeInWords(own));
    onChanges();
  }

  /** @param {Mark} mark */
  function row(mark) {
    const change = changeOf(mark);
    const who = view.you === mark ? "You" : name(view, mark);
    return change && html("div", {}, html("dt", {}, who), html("dd", {}, changeText(change)));
  }

  /** @param {View} latest */
  function update(latest) {
    view = latest;
    const { game, ratingCancelled } = view.room;
    if (!view.wasRated || !game || (game.number === 1 && !game.result)) return;
    rematches.hidden = view.isClosed && game.number === 1;
    if (ratingCancelled) say(NOT_PLAYED);
    else if (!hasAsked) ask();
  }

  /** The player's own change, for as long as the rated game is the one on the board. */
  function headline() {
    const own = view.you && changeOf(view.you);
    return own && view.room.game?.number === 1 ? `Your rating: ${changeText(own)}` : undefined;
  }

  return { element, update, headline };
}
