// Becoming a player from another device, and starting afresh after a deletion.

import { askToConfirm } from "../parts/dialog.js";
import { forgetSeats, rememberName } from "./last-seats.js";
import { toast, warn } from "./messages.js";
import { client, forgetPlayer, playerId, switchPlayer } from "./player.js";
import { forgetPush } from "./push.js";
import { isolated } from "./wording.js";

const LOSING_GAMES = {
  question: "Leave this device’s games behind?",
  detail:
    "This device has games of its own. With another player’s code it loses access to them, since nothing is merged. To keep them, first carry this player to another device.",
  yes: "Leave them behind",
  no: "Keep them",
};

/**
 * False if the visitor would rather keep the games that they have here.
 * @type {(code: string, signal: AbortSignal) => Promise<boolean>}
 */
export async function redeem(code, signal) {
  const mustAsk = await mayHaveGames(signal);
  signal.throwIfAborted();
  if (mustAsk && !(await askToConfirm(LOSING_GAMES, signal))) return false;
  // With no signal, since giving up halfway would waste the code.
  const { player, token } = await client.redeemDeviceCode(code);
  // First, so that it is there when other tabs hear of the new player.
  rememberName(player.name);
  switchPlayer({ id: player.id, token });
  toast(player.name ? `You are ${isolated(player.name)} here too.` : "Your games are here too.");
  return true;
}

/** @param {AbortSignal} signal */
async function mayHaveGames(signal) {
  if (!playerId()) return false;
  const request = { includeClosed: true, pageSize: 1 };
  return client.call("RoomService/ListRooms", request, { signal, patience: 0 }).then(
    ({ rooms }) => rooms !== undefined,
    // If nobody can tell, a needless warning is the smaller harm.
    () => playerId() !== undefined,
  );
}

/** @param {string} id Of this browser's player, who has been deleted. */
export function startAfresh(id) {
  forgetSeats();
  forgetPush();
  forgetPlayer(id);
  warn(
    "Your player has been deleted, and this device has forgotten it. You can play on as a new player.",
  );
}
