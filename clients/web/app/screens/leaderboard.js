// The ratings on one kind of board. Looking makes no player.

import { ratingText } from "../game/ratings.js";
import { boardId, boardName, boardWithId, CLASSIC, PRESETS } from "../game/variations.js";
import { illustration } from "../parts/art.js";
import { leaderboardPath } from "../state/address.js";
import { hasFeature } from "../state/boot.js";
import { client, retryOnInvalidToken, playerId } from "../state/player.js";
import { boxedName, buttons, heading, hint, unseen } from "../ui/elements.js";
import { reasonOf } from "../ui/failures.js";
import { focusAfterDrawing } from "../ui/focus.js";
import { html } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { facts, sentences, t } from "../ui/words.js";
import { noSuchPage } from "./trouble.js";

/** @import { LeaderboardEntry, LeaderboardPage, Rules } from "../../public/client/noughts.js" */
/** @import { Description } from "../ui/render.js" */

const COLUMNS = [
  "leaderboard-rank",
  "leaderboard-player",
  "leaderboard-rating",
  "leaderboard-games",
];

/** @type {(idInAddress: string, signal: AbortSignal) => Promise<import("../state/router.js").Screen>} */
export async function leaderboardScreen(idInAddress, signal) {
  const rules = idInAddress ? boardWithId(idInAddress) : CLASSIC;
  if (!rules) return noSuchPage;
  const page = await client.leaderboard({ rules }, { signal }).catch((error) => {
    if (reasonOf(error) !== "INVALID_RULES") throw error;
  });
  if (!page) return noSuchPage;
  const body = page.entries.length > 0 ? standings(rules, page, signal) : () => nobodyYet(rules);
  return () => ({
    title: facts(t("leaderboard"), boardName(rules)),
    content: html("div", { class: "narrow" }, heading(t("leaderboard")), boardLinks(rules), body()),
  });
}

/** @param {Rules} shown */
function boardLinks(shown) {
  const isShown = (/** @type {Rules} */ rules) => boardId(rules) === boardId(shown);
  const links = (PRESETS.some(isShown) ? PRESETS : [...PRESETS, shown]).map((rules) =>
    html(
      "a",
      { href: leaderboardPath(rules), "aria-current": isShown(rules) && "page" },
      boardName(rules),
    ),
  );
  return html("nav", { class: "board-links", "aria-label": t("leaderboard-boards") }, links);
}

/** @param {Rules} rules */
const nobodyYet = (rules) =>
  html(
    "div",
    { class: "card message" },
    illustration("leaderboard"),
    html("p", {}, t("leaderboard-empty")),
    hasFeature("quick-match") &&
      html("a", { class: "button primary", href: `./#/stranger/${boardId(rules)}` }, t("stranger")),
  );

/** @type {(rules: Rules, firstPage: LeaderboardPage, signal: AbortSignal) => () => Description} */
function standings(rules, firstPage, signal) {
  let { entries, nextPageToken: pageToken, myEntry } = firstPage;

  const more = new Task(async () => {
    const page = await retryOnInvalidToken(() =>
      client.leaderboard({ rules, pageToken }, { signal }),
    );
    // Someone whose rating fell between two pages is on both.
    const listed = new Set(entries.map(({ player }) => player.id));
    entries = [...entries, ...page.entries.filter(({ player }) => !listed.has(player.id))];
    ({ nextPageToken: pageToken, myEntry } = page);
    // Reading goes on where it left off, and the button may have gone.
    focusAfterDrawing(`tbody tr:nth-child(${Math.min(listed.size + 1, entries.length)})`);
  }, signal);

  return () =>
    html(
      "div",
      { class: "card standings" },
      myEntry && html("p", { class: "note" }, ownEntry(myEntry)),
      html(
        "table",
        { "aria-label": boardName(rules) },
        html(
          "thead",
          {},
          html(
            "tr",
            {},
            COLUMNS.map((id) => html("th", { scope: "col" }, t(id))),
          ),
        ),
        html("tbody", {}, entries.map(row)),
      ),
      more.problemLine(),
      pageToken && buttons(more.button(t("leaderboard-more"))),
      hint(sentences(t("rating-provisional"), t("leaderboard-how-to-rank"))),
    );
}

/** @param {LeaderboardEntry} entry */
function row({ player, rating, provisional, games, rank }) {
  const isYou = player.id === playerId();
  return html(
    "tr",
    { class: isYou && "you", tabindex: -1 },
    html("td", {}, rank ? String(rank) : unseen(t("leaderboard-no-rank"))),
    html(
      "th",
      { scope: "row" },
      boxedName(player.name || player.alias),
      isYou && html("small", {}, " ", t("leaderboard-you")),
    ),
    html(
      "td",
      {},
      ratingText(rating, provisional),
      provisional && unseen(` ${t("leaderboard-provisional")}`),
    ),
    html("td", {}, String(games)),
  );
}

/** @param {LeaderboardEntry} entry */
function ownEntry({ rating, provisional, games, rank }) {
  const toDo = t(provisional ? "leaderboard-play-on" : "leaderboard-play-again");
  return sentences(
    t("leaderboard-own", { rating: ratingText(rating, provisional), games }),
    rank ? t("leaderboard-own-rank", { rank }) : toDo,
  );
}
