// Shows the clock of a game that is running while the player is elsewhere in the app, and leads back
// to it. It floats, so that it moves no board.

import { roomPath } from "../app/address.js";
import { isUnseenMatch } from "../app/attention.js";
import { timeUntil } from "../app/deadlines.js";
import { byId, fill, html, setAttribute, setText } from "../app/dom.js";
import { clockFace } from "../app/durations.js";
import { inboxRooms, onInbox } from "../app/inbox.js";
import { announce, toast } from "../app/messages.js";
import { playerId } from "../app/player.js";
import { navigate } from "../app/router.js";
import { stayPresentIn } from "../app/stay-present.js";
import { other, View } from "../app/view.js";
import { name, status } from "../app/wording.js";
import { newerRoom } from "../client/noughts.js";
import { isInDoubt, knownTimeLeft } from "./clock.js";

/** @import { Room } from "../client/noughts.js" */

const TICK = 100;
/** By then a search has led to its room, or a cancelled one's match has been called off. */
const GRACE = 2_000;

const face = html("span", { role: "timer" });
const words = html("span");
const link = html("a", {}, face, html("span", {}, words, " ", html("u", {}, "Go to the game")));
/** @type {{ room: Room, signal: AbortSignal } | undefined} It may be newer than the inbox's copy. */
let lastShown;
/** The game that the banner is about, since when, and whether the player has hidden it. */
let banner = { key: "", since: 0, isDismissed: false };
let timer = 0;

export function startRunningGame() {
  const hide = html("button", { class: "quiet", onclick: dismiss }, "Hide");
  fill(byId("running-game"), link, hide);
  onInbox(render);
}

/** @type {(room: Room, signal: AbortSignal) => void} */
export function noteOnScreen(room, signal) {
  if (lastShown?.signal !== signal) signal.addEventListener("abort", render);
  lastShown = { room, signal };
  render();
}

/** Goes to the player's running game, if there is one, so that they start no second. */
export function leadBackToGame() {
  const [view] = runningGames();
  if (!view) return false;
  navigate(roomPath(view.room.id), { replace: true });
  toast("You already have a game going. Finish this one first.", { isCalm: true });
  return true;
}

/** Those that wait for the player come first. */
const runningGames = () =>
  inboxRooms()
    .map((room) => (room.id === lastShown?.room.id ? newerRoom(lastShown.room, room) : room))
    .map((room) => new View(room, playerId()))
    .filter((view) => view.isRunning)
    .sort((a, b) => Number(b.needsYou) - Number(a.needsYou));

function dismiss() {
  banner.isDismissed = true;
  byId("screen").querySelector("h1")?.focus({ preventScroll: true });
  render();
}

function render() {
  clearTimeout(timer);
  const onScreen = lastShown?.signal.aborted ? undefined : lastShown?.room.id;
  const running = runningGames();
  // Not before the player's first move, of which a notice has to tell them.
  const match = running.find((view) => view.isQuickMatch && !view.mayCallOff)?.room.id;
  stayPresentIn(match, match === onScreen);

  const view = running.find(({ room }) => room.id !== onScreen);
  const [element, game] = [byId("running-game"), view?.room.game];
  // A banner that was hidden comes back with the next turn.
  const key = `${view?.room.id}/${game?.number}/${game?.moves?.length}`;
  if (key !== banner.key) banner = { key, since: performance.now(), isDismissed: false };
  if (!view?.you || !game?.turn || banner.isDismissed) return void (element.hidden = true);

  timer = setTimeout(render, TICK);
  const [isUnseen, wasHidden] = [isUnseenMatch(view), element.hidden];
  element.hidden = wasHidden && isUnseen && performance.now() - banner.since < GRACE;
  const left = view.awaitsFirstMove ? timeForFirstMove(view) : knownTimeLeft(view, game.turn);
  const them = name(view, other(view.you));
  const turn = view.markToPlay ? `Your turn against ${them}.` : status(view);
  setText(face, left === undefined ? "…" : clockFace(left));
  setText(words, isUnseen ? `You were paired with ${them}.` : turn);
  setAttribute(link, "href", roomPath(view.room.id));
  if (wasHidden && !element.hidden) announce(`A game is running. ${words.textContent}`);
}

/** @param {View} view */
function timeForFirstMove(view) {
  const left = timeUntil(view.room.expireTime);
  return left === Infinity || isInDoubt(view) ? undefined : Math.max(0, left);
}
