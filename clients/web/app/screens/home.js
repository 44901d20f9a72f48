// The first screen: the games under way, and the ways to start one.

import { CLASSIC } from "../game/variations.js";
import { illustration, portrait } from "../parts/art.js";
import { boardPicture } from "../parts/board.js";
import { roomList } from "../parts/room-list.js";
import { storageNote } from "../parts/storage-note.js";
import { boot, describeOpponent, hasFeature } from "../state/boot.js";
import { inboxRooms, inboxState } from "../state/inbox.js";
import { playerId } from "../state/player.js";
import { boxedName, heading } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @import { Child, Description } from "../ui/render.js" */

const ROOMS_SHOWN = 3;

/** @type {import("../state/router.js").Screen} */
export const homeScreen = () => ({
  title: "",
  content: html(
    "div",
    { class: "home" },
    hero(),
    yourGames(),
    playerId() || hasFeature("guests")
      ? waysToPlay()
      : html("p", { class: "note" }, t("player-needed")),
    section(t("home-devices"), "stack", [
      way("player", t("player"), t("home-player")),
      storageNote(),
    ]),
  ),
});

const waysToPlay = () => [
  section(t("home-friend"), "ways", [
    hasFeature("invites") && way("invite", t("invite"), t("home-invite")),
    way("shared", t("shared"), t("home-shared")),
  ]),
  section(t(hasFeature("quick-match") ? "home-quick-match" : "ratings"), "ways", [
    hasFeature("quick-match") && way("stranger", t("stranger"), t("home-stranger")),
    hasFeature("leaderboard") && way("leaderboard", t("leaderboard"), t("home-leaderboard")),
  ]),
  section(t("home-computer"), "opponents", boot.opponents.map(opponentCard)),
];

/** @type {(title: string, look: string, cards: Child[]) => Child} */
const section = (title, look, cards) =>
  cards.some(Boolean) &&
  html("section", {}, html("h2", {}, title), html("div", { class: look }, cards));

const hero = () =>
  html(
    "div",
    { class: "hero" },
    html(
      "div",
      {},
      heading(t("home-title"), " ", html("em", {}, t("home-title-call"))),
      hasFeature("quick-match") && hasFeature("guests") && html("p", {}, t("home-tagline")),
    ),
    html("div", { class: "card" }, boardPicture(CLASSIC, { board: "O.X.X.X.O", line: [2, 4, 6] })),
  );

function yourGames() {
  const [rooms, { problem }] = [inboxRooms(), inboxState()];
  if (rooms.length === 0 && !problem) return undefined;
  const more = rooms.length > ROOMS_SHOWN && t("home-all-games", { count: rooms.length });
  return html(
    "section",
    {},
    html(
      "div",
      { class: "section-title" },
      html("h2", {}, t("games")),
      more && html("a", { href: "./#/games" }, more),
    ),
    problem && html("p", { class: "note problem", role: "alert" }, problem),
    roomList(rooms, ROOMS_SHOWN),
  );
}

/** @type {(route: Parameters<typeof illustration>[0], title: string, text: string) => Description} */
const way = (route, title, text) =>
  html(
    "a",
    { class: `card choice ${route}`, href: `./#/${route}` },
    illustration(route),
    html("div", {}, html("h3", {}, title), html("p", {}, text)),
  );

/** @param {import("../state/boot.js").Computer} opponent */
function opponentCard(opponent) {
  const { id, name, level } = opponent;
  const badge = html("span", { class: `level ${level}` }, t("opponent-level", { level }));
  return html(
    "a",
    { class: "card choice", href: `./#/computer/${encodeURIComponent(id)}` },
    portrait(id),
    html(
      "div",
      {},
      html("h3", {}, boxedName(name), " ", badge),
      html("p", {}, describeOpponent(opponent)),
    ),
  );
}
