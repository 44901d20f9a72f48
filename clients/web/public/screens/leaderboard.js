// The ratings on one kind of board. Looking makes no player.

import { leaderboardPath } from "../app/address.js";
import { heading, html, setText, whileBusy } from "../app/dom.js";
import { explain, reasonOf } from "../app/failures.js";
import { toast } from "../app/messages.js";
import { client, despiteBadToken, playerId } from "../app/player.js";
import { PROVISIONAL, ratingText } from "../app/ratings.js";
import { boardId, boardName, boardWithId, CLASSIC, PRESETS } from "../app/variations.js";
import { illustration } from "../parts/art.js";
import { noSuchPageScreen } from "./trouble.js";

/** @import { LeaderboardEntry, LeaderboardPage, Rules } from "../client/noughts.js" */

const COLUMNS = ["Rank", "Player", "Rating", "Games"];
const HOW_TO_GET_A_RANK =
  "To get a rank, play rated games here until your question mark goes. To keep it, play one at least every 90 days.";

/** @type {(idInAddress: string, signal: AbortSignal) => Promise<import("../app/router.js").Screen>} */
export async function leaderboardScreen(idInAddress, signal) {
  const rules = idInAddress ? boardWithId(idInAddress) : CLASSIC;
  if (!rules) return noSuchPageScreen();
  const page = await client.leaderboard({ rules }, { signal }).catch((error) => {
    if (reasonOf(error) !== "INVALID_RULES") throw error;
  });
  if (!page) return noSuchPageScreen();
  const content = html(
    "div",
    { class: "narrow" },
    heading("Leaderboard"),
    boardLinks(rules),
    page.entries.length > 0 ? standings(rules, page, signal) : nobodyYet(),
  );
  return { title: `Leaderboard · ${boardName(rules)}`, content };
}

/** @param {Rules} shown */
function boardLinks(shown) {
  const presets = PRESETS.map(({ rules }) => rules);
  const isShown = (/** @type {Rules} */ rules) => boardId(rules) === boardId(shown);
  const links = (presets.some(isShown) ? presets : [...presets, shown]).map((rules) =>
    html(
      "a",
      { href: leaderboardPath(rules), "aria-current": isShown(rules) && "page" },
      boardName(rules),
    ),
  );
  return html("nav", { class: "board-links", "aria-label": "Kinds of board" }, ...links);
}

const nobodyYet = () =>
  html(
    "div",
    { class: "card message" },
    illustration("leaderboard"),
    html("p", {}, "Nobody has played a rated game on this board yet."),
    html("a", { class: "button primary", href: "./#/stranger" }, "Play a stranger"),
  );

/** @type {(rules: Rules, firstPage: LeaderboardPage, signal: AbortSignal) => HTMLElement} */
function standings(rules, firstPage, signal) {
  const own = html("p", { class: "note" });
  const rows = html("tbody");
  const more = html("button", { onclick: () => whileBusy(more, showMore) }, "Show more");
  /** @type {Set<string>} The players' ids. */
  const listed = new Set();
  /** @type {string | undefined} */
  let pageToken;

  /** @param {LeaderboardPage} page */
  function add({ entries, nextPageToken, myEntry }) {
    // Someone whose rating fell between two pages is on both.
    for (const entry of entries.filter(({ player }) => !listed.has(player.id))) {
      listed.add(entry.player.id);
      rows.append(row(entry));
    }
    setText(own, myEntry && ownEntry(myEntry));
    pageToken = nextPageToken;
    more.hidden = !pageToken;
  }

  async function showMore() {
    try {
      const known = listed.size;
      add(await despiteBadToken(() => client.leaderboard({ rules, pageToken }, { signal })));
      // Reading goes on where it left off, and the button may have gone.
      (rows.rows[known] ?? rows.rows[known - 1])?.focus();
    } catch (error) {
      if (!signal.aborted) toast(explain(error));
    }
  }

  add(firstPage);
  const header = html("tr", {}, ...COLUMNS.map((name) => html("th", { scope: "col" }, name)));
  return html(
    "div",
    { class: "card standings" },
    own,
    html("table", { "aria-label": boardName(rules) }, html("thead", {}, header), rows),
    html("div", { class: "buttons" }, more),
    html("p", { class: "hint" }, `${PROVISIONAL} ${HOW_TO_GET_A_RANK}`),
  );
}

/** @param {LeaderboardEntry} entry */
function row({ player, rating, provisional, games, rank }) {
  const isYou = player.id === playerId();
  return html(
    "tr",
    { class: isYou && "you", tabindex: -1 },
    html("td", {}, rank ? String(rank) : html("span", { class: "visually-hidden" }, "No rank")),
    html(
      "th",
      { scope: "row" },
      html("bdi", {}, player.name || player.alias),
      isYou && html("small", {}, " (you)"),
    ),
    html(
      "td",
      {},
      ratingText(rating, provisional),
      provisional && html("span", { class: "visually-hidden" }, " provisional"),
    ),
    html("td", {}, String(games)),
  );
}

/** @param {LeaderboardEntry} entry */
function ownEntry({ rating, provisional, games, rank }) {
  const count = `${games} ${games === 1 ? "game" : "games"}`;
  const toDo = provisional ? "Keep playing to get a rank." : "Play again to get your rank back.";
  const place = rank ? `You are number ${rank}.` : toDo;
  return `Your rating is ${ratingText(rating, provisional)} after ${count}. ${place}`;
}
