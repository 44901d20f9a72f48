// A room's link leads to an invitation, to the wait for a friend, or to the table.

import { View } from "../game/view.js";
import { codeForm } from "../parts/code-form.js";
import { decoded, roomPath } from "../state/address.js";
import { allowsSpectators } from "../state/boot.js";
import { playAs } from "../state/devices.js";
import { knownPlayer, playerLabel } from "../state/known-players.js";
import { forgetDeletedPlayers, LiveRoom } from "../state/live-room.js";
import { client, onPlayerChange, playerId } from "../state/player.js";
import { refresh } from "../state/router.js";
import { disclosure, waitingLine } from "../ui/elements.js";
import { reasonOf } from "../ui/failures.js";
import { focusAfterDrawing } from "../ui/focus.js";
import { html } from "../ui/render.js";
import { isolated, t } from "../ui/words.js";
import { joinScreen } from "./join.js";
import { tableScreen } from "./table.js";
import { failureScreen, messagePage } from "./trouble.js";
import { waitingRoom } from "./waiting-room.js";

/** @import { Room } from "../../public/client/noughts.js" */
/** @import { Screen } from "../state/router.js" */

/** @type {(idInAddress: string, signal: AbortSignal) => Promise<Screen>} */
export async function loadRoomScreen(idInAddress, signal) {
  try {
    // As a link, in which the server finds the id whatever a message has left after it.
    const link = `/r/${decoded(idInAddress)}`;
    const { room } = await client.getRoom(link, { signal, patience: Infinity });
    signal.throwIfAborted();
    return roomScreen(room, signal);
  } catch (error) {
    if (reasonOf(error) !== "ROOM_NOT_FOUND") throw error;
    // The room may be private, and its player not yet the one who is playing here.
    const ownGame = seatRecovery(signal);
    onPlayerChange(refresh, signal);
    return () =>
      messagePage(t("trouble-no-room"), t("trouble-no-room-detail"), { more: ownGame() });
  }
}

/** @type {(room: Room, signal: AbortSignal) => Screen} */
export function roomScreen(room, signal) {
  // The server reads ids loosely; the address bar should show the exact one.
  history.replaceState(null, "", roomPath(room.id));
  forgetDeletedPlayers(room);
  signal.throwIfAborted();
  const screen = screenFor(new View(room, playerId()), signal);
  return () => ({ ...screen(), notice: switchOffer(room) });
}

/** @type {(view: View, signal: AbortSignal) => Screen} */
function screenFor({ room, isSeated, isClosed }, signal) {
  if (!isSeated && room.status === "ROOM_STATUS_WAITING") return joinScreen(room, signal);
  if (isSeated || isClosed || allowsSpectators) return liveScreen(new LiveRoom(room, signal));
  const ownGame = seatRecovery(signal);
  onPlayerChange(refresh, signal);
  return () => messagePage(t("room-full"), t("room-no-watching"), { more: ownGame() });
}

/** @type {(live: LiveRoom) => Screen} */
function liveScreen(live) {
  const ownGame = seatRecovery(live.signal);
  let screen = live.view.room.game ? tableScreen(live) : waitingRoom(live);
  live.onChange((before) => {
    if (before.game || !live.view.room.game) return;
    screen = tableScreen(live);
    focusAfterDrawing("h1");
  });

  return () => {
    if (!live.refusal) return screen();
    if (reasonOf(live.refusal) !== "TOO_MANY_SPECTATORS") return failureScreen(live.refusal)();
    const more = html("div", { class: "stack" }, waitingLine(t("room-awaiting-place")), ownGame());
    return messagePage(t("room-crowded"), t("room-crowded-detail"), { more });
  };
}

/** @param {AbortSignal} signal For a player whom this browser takes for a visitor. */
function seatRecovery(signal) {
  const form = codeForm(signal);
  return () => disclosure(t("room-own-game"), form(t("code-from-room")));
}

/**
 * Offers a seat to its player, when they are on this device but someone else is playing.
 * @param {Room} room
 */
function switchOffer({ x, o }) {
  const seated = [x.playerId, o?.playerId];
  if (playerId() && seated.includes(playerId())) return undefined;
  const owner = seated.map(knownPlayer).find((player) => player && !player.isRefused);
  if (!owner) return undefined;
  return html(
    "div",
    { class: "note warning" },
    html("p", {}, t("room-seat-of-another", { name: isolated(playerLabel(owner)) })),
    html("button", { class: "quiet", onclick: () => playAs(owner.id) }, t("room-switch")),
  );
}
