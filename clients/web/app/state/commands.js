// What a player can do in a room besides moving.

import { other } from "../game/view.js";
import { name, rival } from "../game/wording.js";
import { toast } from "../ui/messages.js";
import { t } from "../ui/words.js";
import { hasFeature } from "./boot.js";
import { lastSeat, STRANGER_SEAT } from "./last-seats.js";
import { client } from "./player.js";
import { navigate } from "./router.js";

/** @import { Room } from "../../public/client/noughts.js" */
/** @import { View } from "../game/view.js" */

/**
 * @typedef {object} Command
 * @property {string} id That of its label's message.
 * @property {() => Promise<Room> | void} send Gives the room, unless it leaves it.
 * @property {boolean} [isPrimary]
 * @property {{ question: string, detail: string, no: string }} [confirmation]
 */

/**
 * Those that answer the other player come first.
 * @param {View} view
 * @param {boolean} isClaimable The side to move has been away for too long.
 */
export function commandsFor(view, isClaimable) {
  if (!view.isSeated || view.isClosed) return [];
  const { game } = view.room;
  const all = !game
    ? [
        closing(
          view,
          "command-cancel-invite",
          t("confirm-cancel-invite"),
          t("confirm-cancel-invite-detail"),
        ),
      ]
    : game.turn
      ? duringGame(view, isClaimable)
      : afterGame(view);
  return all.filter((command) => command !== false);
}

/** @type {(view: View, id: string, question: string, detail: string) => Command} */
const closing = ({ room }, id, question, detail) => ({
  id,
  send: () => client.closeRoom(room.id),
  confirmation: { question, detail, no: t("confirm-go-back") },
});

/** @param {View} view */
const closeRoom = (view) =>
  closing(view, "command-close-room", t("confirm-close-room"), t("confirm-close-room-detail"));

/** @type {(view: View, isClaimable: boolean) => (Command | false)[]} */
function duringGame(view, isClaimable) {
  const { room } = view;
  const claim = isClaimable &&
    !view.markToPlay && { id: "command-claim", isPrimary: true, send: () => claimWin(view) };
  if (view.mayCallOff) {
    return [
      claim,
      closing(view, "command-call-off", t("confirm-call-off"), t("confirm-call-off-detail")),
    ];
  }
  const loser = view.you ?? room.game?.turn ?? "MARK_X";
  const resign = {
    id: "command-resign",
    send: () => client.resign(room),
    confirmation: {
      question: view.you
        ? t("confirm-resign")
        : t("confirm-resign-for", { name: name(view, loser) }),
      detail: t("confirm-resign-detail", { name: name(view, other(loser)) }),
      no: t("confirm-keep-playing"),
    },
  };
  if (!view.isBetweenTwoPeople) {
    return [resign, closing(view, "command-stop", t("confirm-stop"), t("confirm-stop-unfinished"))];
  }
  if (view.isOfferedDraw) {
    const accept = {
      id: "command-accept-draw",
      isPrimary: true,
      send: () => client.offerDraw(room),
    };
    return [
      accept,
      { id: "command-decline-draw", send: () => client.declineDraw(room) },
      claim,
      resign,
    ];
  }
  const leave = view.isInSeries
    ? !claim && giveUpSeries(view)
    : !room.game?.moves && closeRoom(view);
  return [claim, resign, offerDraw(view), leave];
}

/** @type {(view: View) => Command | false} */
const giveUpSeries = (view) =>
  view.hasLongSeries && {
    id: "command-give-up-series",
    send: () => client.resignSeries(view.room),
    confirmation: {
      question: t("confirm-give-up-series"),
      detail: t("confirm-give-up-series-detail", rival(view)),
      no: t("confirm-keep-playing"),
    },
  };

/** @type {(view: View) => Command | false} */
function offerDraw(view) {
  const { game } = view.room;
  const haveBothMoved = (game?.moves?.length ?? 0) >= 2;
  if (!haveBothMoved || game?.drawOfferedBy || !view.hasOffersLeft(game?.drawOffers)) return false;
  return {
    id: "command-offer-draw",
    send: () => client.offerDraw(view.room),
    confirmation: {
      question: t("confirm-offer-draw"),
      detail: t("confirm-offer-draw-detail", rival(view)),
      no: t("confirm-keep-playing"),
    },
  };
}

/** @type {(view: View) => (Command | false)[]} */
function afterGame(view) {
  const { room } = view;
  const offer = (/** @type {string} */ id) => ({
    id,
    isPrimary: true,
    send: () => client.offerRematch(room),
  });
  if (!view.isBetweenTwoPeople) {
    const stop = closing(view, "command-stop", t("confirm-stop"), t("confirm-close-room-detail"));
    return [offer("command-play-again"), stop];
  }
  if (view.isInSeries) {
    return [!view.holds(room.rematchOfferedBy) && offer("command-next-game"), giveUpSeries(view)];
  }
  // After one game with no talk of another, there is nothing to lose by leaving.
  const isALoss = room.rematchOfferedBy || room.game?.number !== 1;
  const moveOn = view.isQuickMatch &&
    hasFeature("quick-match") && {
      id: "command-new-opponent",
      send: () => findNewOpponent(view),
      confirmation: isALoss ? closeRoom(view).confirmation : undefined,
    };
  if (view.isOfferedRematch) {
    const decline = { id: "command-decline-rematch", send: () => client.declineRematch(room) };
    return [offer("command-accept-rematch"), decline, moveOn];
  }
  const rematch = room.rematchOfferedBy
    ? { id: "command-withdraw-rematch", send: () => client.withdrawRematch(room) }
    : view.hasOffersLeft(room.rematchOffers) &&
      offer(view.wasRated ? "command-unrated-rematch" : "command-rematch");
  return [rematch, moveOn, closeRoom(view)];
}

/** @param {View} view */
async function claimWin(view) {
  try {
    return await client.claimWin(view.room);
  } catch (error) {
    // The refusal states a rule. The player wants to know what happened.
    const { room } = await client.getRoom(view.room.id, { patience: 0 }).catch(() => view);
    if (!view.holds(room.game?.turn)) throw error;
    toast(t("claim-too-late", rival(view)), { isCalm: true });
    return room;
  }
}

/**
 * Leaves a quick match that is over for another like it.
 * @param {View} view
 */
export function findNewOpponent(view) {
  const { room, you } = view;
  // Closing tells the other player not to wait. If it fails, the room is still among the games.
  if (!view.isClosed) client.closeRoom(room.id).catch(() => {});
  // The seat may have been given another character than the one that was chosen.
  const { name, characterId = you && view.seat(you)?.characterId } = lastSeat(STRANGER_SEAT);
  const search = { name, characterId, rules: room.rules, rated: view.wasRated };
  navigate("./#/stranger", { search });
}
