// Shows the clock of a game that is running while the player is elsewhere in the app, and leads back
// to it.

import { rival, status } from "../game/wording.js";
import { roomPath } from "../state/address.js";
import { isUnseenMatch } from "../state/attention.js";
import { timeUntil } from "../state/deadlines.js";
import { roomOnScreen, runningGames } from "../state/running-games.js";
import { announcement, hasLasted } from "../ui/messages.js";
import { html } from "../ui/render.js";
import { sentences, t } from "../ui/words.js";
import { isInDoubt, knownTimeLeft, runningFace } from "./clock.js";

/** By then a search has led to its room, or a cancelled one's match has been called off. */
const GRACE = 2_000;

/** The turn that the banner is about, since when, and whether the player has hidden it. */
let banner = { turn: "", since: 0, isDismissed: false };

export function runningGameBanner() {
  const view = runningGames().find(({ room }) => room.id !== roomOnScreen());
  const game = view?.room.game;
  // A banner that was hidden comes back with the next turn.
  const turn = `${view?.room.id}/${game?.number}/${game?.moves?.length}`;
  if (turn !== banner.turn) banner = { turn, since: performance.now(), isDismissed: false };
  if (!view || !game?.turn || banner.isDismissed) return undefined;
  if (isUnseenMatch(view) && !hasLasted(banner.since, GRACE)) return undefined;

  const left = view.awaitsFirstMove ? timeForFirstMove(view) : knownTimeLeft(view, game.turn);
  const whoseTurn = view.markToPlay ? t("running-your-turn", rival(view)) : status(view);
  const words = isUnseenMatch(view) ? t("running-paired", rival(view)) : whoseTurn;
  return html(
    "section",
    { id: "running-game", class: "pill running-game", "aria-label": t("running") },
    html(
      "a",
      { href: roomPath(view.room.id) },
      html("span", { role: "timer" }, runningFace(left)),
      html("span", {}, words, " ", html("u", {}, t("running-go"))),
    ),
    html(
      "button",
      {
        class: "quiet",
        "aria-label": t("running-hide"),
        onclick: () => (banner.isDismissed = true),
      },
      "×",
    ),
    announcement("running", sentences(t("running-spoken"), words)),
  );
}

/** @param {import("../game/view.js").View} view */
function timeForFirstMove(view) {
  const left = timeUntil(view.room.expireTime);
  return left === Infinity || isInDoubt(view) ? undefined : Math.max(0, left);
}
