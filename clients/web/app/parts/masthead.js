// The top of every page: the way home, the main links, the language, and who is playing.

import { news } from "../state/attention.js";
import { asset, boot } from "../state/boot.js";
import { knownPlayers, playerLabel } from "../state/known-players.js";
import { chooseLanguage } from "../state/language.js";
import { currentPlayer } from "../state/player.js";
import { boxedName, unseen } from "../ui/elements.js";
import { awaiting, toast } from "../ui/messages.js";
import { html, svg } from "../ui/render.js";
import { language, rich, t } from "../ui/words.js";

const GLOBE = "M2 12a10 10 0 1 0 20 0a10 10 0 1 0-20 0h20M12 2c-6 6-6 14 0 20c6-6 6-14 0-20";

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

/** The device's own list opens from a picture, which needs no language to be understood. */
function languageChoice() {
  /** @param {{ target: HTMLSelectElement }} event */
  async function onchange({ target }) {
    await awaiting(chooseLanguage(target.value)).catch(() => toast(t("failure-unreachable")));
    target.value = language();
  }

  return html(
    "span",
    { class: "language" },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: GLOBE })),
    html(
      "select",
      { "aria-label": t("language"), value: language(), onchange },
      boot.languages.map(({ tag, name }) => html("option", { value: tag, lang: tag }, name)),
    ),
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
