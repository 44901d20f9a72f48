// A room's link leads to an invitation, to the wait for a friend, or to the table.

import { decoded, linkToShare, roomPath } from "../app/address.js";
import { noteShown, setTitle } from "../app/attention.js";
import { forgetDeleted, playAs } from "../app/devices.js";
import { html } from "../app/dom.js";
import { followRoom } from "../app/follow-room.js";
import { knownPlayer, playerLabel } from "../app/known-players.js";
import { announce, toast, warn } from "../app/messages.js";
import { client, onPlayerChange, playerId } from "../app/player.js";
import { closeNoticeOf } from "../app/push.js";
import { refresh, show } from "../app/router.js";
import { View } from "../app/view.js";
import * as wording from "../app/wording.js";
import { newerRoom } from "../client/noughts.js";
import { noteOnScreen } from "../parts/running-game.js";
import { joinScreen } from "./join.js";
import { table } from "./table.js";
import { failureScreen } from "./trouble.js";
import { waitingRoom } from "./waiting-room.js";

/** @import { Presence, Room, RoomEvent } from "../client/noughts.js" */

/**
 * @typedef {object} RoomContext What the layouts of a room are made from.
 * @property {View} view
 * @property {URL} link
 * @property {(room: Room) => void} onRoom To be given every copy of the room that a call returns.
 * @property {AbortSignal} signal
 */

/** @type {(idInAddress: string, signal: AbortSignal) => Promise<import("../app/router.js").Screen>} */
export async function roomScreen(idInAddress, signal) {
  const options = { signal, patience: Infinity };
  const [{ room, myMarks }, { publicUrl }] = await Promise.all([
    // As a link, in which the server finds the id whatever a message has left after it.
    client.getRoom(`/r/${decoded(idInAddress)}`, options),
    client.getServerInfo(options),
  ]);
  // Only a newcomer needs matchmaking, so games go on while that is down.
  const mayJoin = room.status === "ROOM_STATUS_WAITING" && !myMarks?.length;
  const invite = mayJoin ? await client.getInvite(room.id, options) : undefined;
  signal.throwIfAborted();
  // The server reads ids loosely; the address bar should show the exact one.
  history.replaceState(null, "", roomPath(room.id));
  // Rooms go on taking a deleted player's token, so this may be the first that is heard of it.
  for (const seat of [room.x, room.o])
    if (seat?.deleted && seat.playerId) forgetDeleted(seat.playerId);
  signal.throwIfAborted();
  const screen = invite?.joinable
    ? joinScreen(invite, signal)
    : liveRoom(invite?.room ?? room, linkToShare(room.id, publicUrl), signal);
  return { ...screen, content: html("div", {}, switchOffer(room), screen.content) };
}

/** @type {(room: Room, link: URL, signal: AbortSignal) => import("../app/router.js").Screen} */
export function liveRoom(room, link, signal) {
  let view = new View(room, playerId());
  /** @type {Presence | undefined} */
  let presence;
  // So that "Cancel this invite?" does not stay open over the game.
  const waiting = new AbortController();
  signal.addEventListener("abort", () => waiting.abort());
  const makeLayout = () =>
    view.room.game
      ? table({ view, link, onRoom, signal })
      : waitingRoom({ view, link, onRoom, signal: waiting.signal });
  let layout = makeLayout();
  const content = html("div", {}, layout.element);

  function render() {
    layout.update(view, presence);
    noteShown(view.room);
    noteOnScreen(view.room, signal);
    closeNoticeOf(view.room.id);
  }

  /** @param {Room} arrived */
  function onRoom(arrived) {
    const before = view.room;
    if (signal.aborted || newerRoom(before, arrived) === before) return;
    const wereDeleted = view.deletedMarks.length;
    view = new View(arrived, playerId());
    if (view.deletedMarks.length > wereDeleted) {
      // The name is in parts that are drawn only once, such as the replays.
      announce(wording.changes(view, before));
      return void refresh();
    }
    if (arrived.game && !before.game) {
      waiting.abort();
      layout = makeLayout();
      content.replaceChildren(layout.element);
      content.querySelector("h1")?.focus();
      setTitle(wording.title(view));
    }
    render();
    announce(wording.changes(view, before));
  }

  /** @param {Presence} [latest] */
  function onPresence(latest) {
    presence = latest;
    render();
  }

  /** @param {RoomEvent[]} events */
  function onEvents(events) {
    const news = wording.timeGivenBack(view, events);
    if (news) toast(news, { isCalm: true });
  }

  let wasPlayer = Boolean(playerId());
  onPlayerChange(() => {
    // A spectator who became a guest to ask the coach sees the same room, and keeps the review open.
    if (wasPlayer || new View(view.room, playerId()).isSeated) refresh();
    wasPlayer = true;
  }, signal);

  render();
  // Loading the room may be what had its time given back.
  onEvents([room.lastEvent]);
  document.addEventListener("visibilitychange", render, { signal });
  const onRefusal = (/** @type {unknown} */ error) => show(() => failureScreen(error));
  const listeners = { onRoom, onEvents, onPresence, onRefusal, onWentBack };
  if (!view.isClosed) followRoom(room, listeners, signal);
  return { title: wording.title(view), content };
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
  const name = wording.isolated(playerLabel(owner));
  return html(
    "div",
    { class: "note warning" },
    html("p", {}, `${name} has a seat here, and also plays on this device.`),
    html("button", { class: "quiet", onclick: () => playAs(owner.id) }, "Switch to them"),
  );
}

function onWentBack() {
  warn("The server has gone back to an earlier copy of its games, so the latest moves are undone.");
  refresh();
}
