// The player's games in which time is running, wherever they are in the app.

import { newerRoom } from "../../public/client/noughts.js";
import { View } from "../game/view.js";
import { toast } from "../ui/messages.js";
import { t } from "../ui/words.js";
import { roomPath } from "./address.js";
import { inboxRooms, onInbox } from "./inbox.js";
import { playerId } from "./player.js";
import { navigate } from "./router.js";
import { stayPresentIn } from "./stay-present.js";

/** @import { Room } from "../../public/client/noughts.js" */

/** @type {{ room: Room, signal: AbortSignal } | undefined} It may be newer than the inbox's copy. */
let lastShown;

export const startRunningGames = () => onInbox(stayPresent);

/** @type {(room: Room, signal: AbortSignal) => void} */
export function noteOnScreen(room, signal) {
  if (lastShown?.signal !== signal) signal.addEventListener("abort", stayPresent);
  lastShown = { room, signal };
  stayPresent();
}

export const roomOnScreen = () => (lastShown?.signal.aborted ? undefined : lastShown?.room.id);

/** Those that wait for the player come first. */
export const runningGames = () =>
  inboxRooms()
    .map((room) => (room.id === lastShown?.room.id ? newerRoom(lastShown.room, room) : room))
    .map((room) => new View(room, playerId()))
    .filter((view) => view.isRunning)
    .sort((a, b) => Number(b.needsYou) - Number(a.needsYou));

/** Goes to the player's running game, if there is one, so that they start no second. */
export function leadBackToGame() {
  const [view] = runningGames();
  if (!view) return false;
  navigate(roomPath(view.room.id), { replace: true });
  toast(t("running-finish-first"), { isCalm: true });
  return true;
}

function stayPresent() {
  // Not before the player's first move, of which a notice has to tell them.
  const match = runningGames().find((view) => view.isQuickMatch && !view.mayCallOff)?.room.id;
  stayPresentIn(match, match === roomOnScreen());
}
