// What a table says besides whose turn it is: the most urgent news, which is above the board, and
// the claim, which is under it.

import { hasMovedSince, other } from "../game/view.js";
import * as wording from "../game/wording.js";
import { timeUntil, timeUntilClaim } from "../state/deadlines.js";
import { announcement, hasLasted } from "../ui/messages.js";
import { redrawIn } from "../ui/render.js";
import { sentences, t } from "../ui/words.js";
import { isInDoubt } from "./clock.js";

/** Someone who reloads the page, or reconnects after a restart, is back by then. */
const SHORTEST_ABSENCE = 2_500;
const TICK = 500;

/** @param {import("../state/live-room.js").LiveRoom} live */
export function tableNews(live) {
  let hasOtherCome = false;
  /** @type {number | undefined} */
  let absentSince;
  /** @type {(() => string | undefined) | undefined} The answer to the player's offer of a draw. */
  let drawRefusal;

  /** @type {number | undefined} The game that was seen to decide the series. */
  let decidingGame;

  live.onChange((before) => {
    const { series, game } = live.view.room;
    if (series?.finished && !before.series?.finished) decidingGame = game?.number;
    noteAbsence();
    if (before !== live.view.room) noteDrawRefusal(before);
  });

  function noteAbsence() {
    const { view, presence } = live;
    const [{ you }, { game }] = [view, view.room];
    const isOnline = Boolean(you === "MARK_X" ? presence?.oOnline : presence?.xOnline);
    const isOn = you && view.isBetweenTwoPeople && game?.turn;
    // Whoever has not come yet has not left.
    hasOtherCome ||= isOnline || Boolean(isOn && hasMovedSince(game, undefined, other(you)));
    const isAbsent = isOn && presence && hasOtherCome && !isOnline;
    absentSince = isAbsent ? (absentSince ?? performance.now()) : undefined;
  }

  /**
   * It is kept until the player moves, since the other's move may follow their no at once.
   * @param {import("../../public/client/noughts.js").Room} before
   */
  function noteDrawRefusal(before) {
    const [{ view }, { game }] = [live, live.view.room];
    if (!game?.turn || game.drawOfferedBy || hasMovedSince(game, before.game, view.you)) {
      drawRefusal = undefined;
    } else if (wording.drawRefusal(view, before)) {
      drawRefusal = () => wording.drawRefusal(view, before);
    }
  }

  /** @param {string | undefined} ratingChange */
  return (ratingChange) => {
    const { view, presence } = live;
    const { game, series } = view.room;
    if (game?.turn || view.isInSeries) redrawIn(TICK);
    const isUnsure = isInDoubt(view);
    const untilClaim = isUnsure ? Infinity : timeUntilClaim(view.room, presence);
    const isLeaversClaim = untilClaim < Infinity && presence?.claimableTime !== undefined;
    const absence =
      !isUnsure &&
      hasLasted(absentSince, SHORTEST_ABSENCE) &&
      wording.leaver(view, isLeaversClaim && !view.markToPlay ? untilClaim : Infinity);
    const firstMove = wording.firstMove(view, timeUntil(view.room.expireTime));
    const isAgainstTime = view.isQuickMatch || view.room.rules.clock !== undefined;
    const untilForfeit = isUnsure ? Infinity : timeUntil(game?.forfeitTime);
    const turnLimit = wording.turnLimit(view, untilForfeit);
    const nextGame = wording.nextGame(view, timeUntil(series?.nextGameTime));
    const verdict = game?.result && game.number === decidingGame && wording.verdict(view);
    const offer = wording.rematch(view) ?? wording.draw(view) ?? drawRefusal?.();
    const mostUrgentFirst = [
      isUnsure && isAgainstTime && t("status-cut-off"),
      firstMove,
      isLeaversClaim && !view.isOfferedDraw && absence,
      wording.isResultTheNews(view) && sentences(wording.closing(view), ratingChange),
      nextGame && sentences(offer, nextGame),
      offer,
      verdict,
      ratingChange,
      view.markToPlay && untilForfeit < wording.WARNING_TIME && turnLimit,
      wording.nextStep(view),
      wording.idleClocks(view),
      isAgainstTime && absence,
    ];
    const urgent = mostUrgentFirst.find(Boolean);
    const claim = !isLeaversClaim && wording.claim(view, untilClaim);
    return {
      urgent,
      isOffer: view.isOfferedDraw && urgent === offer,
      claim: sentences(urgent !== absence && absence, claim, urgent !== turnLimit && turnLimit),
      isClaimable: untilClaim <= 0,
      announcements: [
        announcement(
          "first",
          view.isSeated && firstMove && sentences(wording.status(view), firstMove),
        ),
        announcement("limit", urgent === turnLimit && turnLimit),
        announcement("absence", absence),
        announcement("claim", untilClaim <= 0 && (claim || absence)),
      ],
    };
  };
}
