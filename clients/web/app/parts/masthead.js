// The top of every page: the way home, the main links, the language, and who is playing.

import { news } from "../state/attention.js";
import { asset, boot } from "../state/boot.js";
import { knownPlayers, playerLabel } from "../state/known-players.js";
import { currentPlayer } from "../state/player.js";
import { boxedName, unseen } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { rich, t } from "../ui/words.js";
import { languageChoice } from "./language-choice.js";

export function masthead() {
  const { count } = news();
  return html(
    "header",
    { class: "masthead" },
    html(
      "a",
      { class: "wordmark", href: "./" },
      html("img", { src: asset(boot.site.logo), alt: "", width: 36, height: 36 }),
      html("span", { translate: "no" }, boot.site.name),
    ),
    html(
      "nav",
      { "aria-label": t("nav") },
      html(
        "a",
        { href: "./#/games" },
        t("nav-games"),
        count > 0 &&
          html(
            "span",
            { id: "waiting-count", class: "count" },
            html("span", { "aria-hidden": "true" }, String(count)),
            unseen(t("nav-news", { count })),
          ),
      ),
      html("a", { href: "./#/rules" }, t("nav-rules")),
      languageChoice(),
    ),
    knownPlayers().length > 0 && playerBadge(),
  );
}

/** Says who is playing, so that the next person at a shared device notices. */
function playerBadge() {
  const player = currentPlayer();
  const name = player && html("b", {}, boxedName(playerLabel(player)));
  return html(
    "a",
    { id: "player-badge", class: "player-badge", href: "./#/players" },
    html("span", {}, name ? rich("badge-playing", { name }) : t("badge-nobody")),
    " ",
    html("u", {}, t(player ? "badge-not-you" : "badge-choose")),
  );
}
