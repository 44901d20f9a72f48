// The two lines at a table that change as time passes: the most urgent news, which is above the
// board, and the claim, which is under it.

import { timeUntil, timeUntilClaim } from "../app/deadlines.js";
import { html, setText } from "../app/dom.js";
import { announce } from "../app/messages.js";
import { hasMovedSince, other } from "../app/view.js";
import * as wording from "../app/wording.js";
import { isInDoubt } from "./clock.js";

/** @import { Presence } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

/** Someone who reloads the page, or reconnects after a restart, is back by then. */
const SHORTEST_ABSENCE = 2_500;

/** @param {boolean} hasTwoLines Whether longer news fits above the board without moving it. */
export function statusLines(hasTwoLines) {
  const detail = html("p", { class: "status-detail" });
  const claim = html("p", { class: "hint", role: "timer" });
  /** @type {Set<string>} */
  const announced = new Set();
  let hasOtherCome = false;
  let absentSince = Infinity;

  /** @type {(view: View, presence?: Presence) => boolean} */
  function hasOtherLeft({ you, isBetweenTwoPeople, room: { game } }, presence) {
    const isOnline = Boolean(you === "MARK_X" ? presence?.oOnline : presence?.xOnline);
    const isOn = you && isBetweenTwoPeople && game?.turn;
    // Whoever has not come yet has not left.
    hasOtherCome ||= isOnline || Boolean(isOn && hasMovedSince(game, undefined, other(you)));
    const isAbsent = isOn && presence && hasOtherCome && !isOnline;
    absentSince = isAbsent ? Math.min(absentSince, performance.now()) : Infinity;
    return performance.now() - absentSince > SHORTEST_ABSENCE;
  }

  /**
   * A countdown is read out as it appears, and not at every tick.
   * @type {(topic: string, text: string | false | undefined) => void}
   */
  function announceOnce(topic, text) {
    if (text && !announced.has(topic)) announce(text);
    if (text) announced.add(topic);
    else announced.delete(topic);
  }

  /**
   * @param {View} view
   * @param {Presence | undefined} presence
   * @param {string | undefined} talk Of offers, ratings or pieces.
   * @returns Whether the side to move can be claimed against.
   */
  function update(view, presence, talk) {
    const isUnsure = isInDoubt(view);
    const untilClaim = isUnsure ? Infinity : timeUntilClaim(view.room, presence);
    const isLeaversClaim = untilClaim < Infinity && presence?.claimableTime !== undefined;
    const hasLeft = hasOtherLeft(view, isUnsure ? undefined : presence);
    const absence =
      hasLeft && wording.leaver(view, isLeaversClaim && !view.markToPlay ? untilClaim : Infinity);
    const firstMove = wording.firstMove(view, timeUntil(view.room.expireTime));
    const mostUrgentFirst = [
      isUnsure && hasTwoLines && wording.CUT_OFF,
      firstMove,
      isLeaversClaim && !view.isOfferedDraw && absence,
      talk,
      wording.idleClocks(view),
      hasTwoLines && absence,
    ];
    const news = mostUrgentFirst.find(Boolean) || "";
    const ordinaryClaim = !isLeaversClaim && wording.claim(view, untilClaim);
    setText(detail, news);
    detail.classList.toggle("offer", view.isOfferedDraw && news === talk);
    setText(claim, [news !== absence && absence, ordinaryClaim].filter(Boolean).join(" "));

    announceOnce("first", view.isSeated && firstMove && `${wording.status(view)} ${firstMove}`);
    announceOnce("absence", absence);
    announceOnce("claim", untilClaim <= 0 && (ordinaryClaim || absence));
    return untilClaim <= 0;
  }

  return { detail, claim, update };
}
