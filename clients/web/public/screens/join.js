// What a friend sees on opening an invite. Looking makes no player and takes no spectator's place.

import { reasonOf } from "../app/failures.js";
import { toast } from "../app/messages.js";
import { client, onPlayerChange, playerId } from "../app/player.js";
import { refresh } from "../app/router.js";
import { pause } from "../app/time.js";
import { isolated } from "../app/wording.js";
import { seatPortrait } from "../parts/art.js";
import { gameSummary } from "../parts/game-summary.js";
import { leadBackToGame } from "../parts/running-game.js";
import { seatFields, SEEN_BY_LINK } from "../parts/seat-fields.js";
import { seatForm } from "../parts/seat-form.js";
import { formScreen } from "./form-screen.js";

const POLL_INTERVAL = 3_000;

/**
 * @param {import("../client/noughts.js").Invite} invite
 * @param {AbortSignal} signal
 */
export function joinScreen({ room, availableCharacters = [] }, signal) {
  const seat = seatFields(availableCharacters, signal, { whoSees: SEEN_BY_LINK });
  const game = { element: gameSummary(room.rules) };
  const form = seatForm([game, seat], "Join game", async () => {
    if (room.rules.clock && leadBackToGame()) return;
    try {
      await client.acceptInvite(room.id, seat.take());
    } catch (error) {
      if (reasonOf(error) === "ROOM_FULL")
        toast("Someone else took the seat first. You can watch.");
      else if (reasonOf(error) !== "ROOM_CLOSED") throw error;
    }
    if (!signal.aborted) refresh();
  });
  leaveWhenTaken(room.id, signal);
  onPlayerChange(() => playerId() === room.x.playerId && refresh(), signal);
  const title = `${isolated(room.x.name)} invites you to play`;
  return formScreen(title, "You are O. No account is needed.", form, seatPortrait(room.x));
}

/** @type {(roomId: string, signal: AbortSignal) => Promise<void>} */
async function leaveWhenTaken(roomId, signal) {
  while (!signal.aborted) {
    await pause(POLL_INTERVAL, signal);
    if (document.hidden) continue;
    // A failure here can wait: joining would meet it too, and say so.
    const invite = await client.getInvite(roomId, { signal }).catch(() => undefined);
    if (invite && !invite.joinable && !signal.aborted) refresh();
  }
}
