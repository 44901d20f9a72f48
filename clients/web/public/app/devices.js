// What a person does with this device's players: bringing one, starting one, switching, forgetting.

import { deviceCodeIn } from "./address.js";
import { chosenPlayer, knownPlayer, playerLabel } from "./known-players.js";
import { toast, warn } from "./messages.js";
import { addPlayer, client, forgetPlayer, playerId, switchTo } from "./player.js";
import { stopNoticesOf } from "./push.js";
import { isolated } from "./wording.js";

/**
 * It takes no signal, since giving up halfway would waste the code.
 * @param {string} text A code or its link, as it was typed or pasted.
 */
export async function redeem(text) {
  const me = await client.redeemDeviceCode(deviceCodeIn(text));
  addPlayer(me);
  toast(`You are ${isolated(playerLabel(me.player))} here too.`);
}

export async function startNewPlayer() {
  const me = await client.createGuest();
  addPlayer(me);
  toast(`You are a new player, ${isolated(playerLabel(me.player))}.`);
}

/** @param {string} id Does nothing unless this browser holds that player. */
export function playAs(id) {
  const player = knownPlayer(id);
  if (!player || id === playerId()) return;
  switchTo(id);
  toast(`Now playing as ${isolated(playerLabel(player))}.`);
}

/** @param {import("./known-players.js").KnownPlayer} player */
export function forget(player) {
  stopNoticesOf(player);
  forgetPlayer(player.id);
}

/** @param {string} id Of a player who has been deleted, whom this browser may hold. */
export function forgetDeleted(id) {
  const wasPlaying = id === chosenPlayer()?.id;
  forgetPlayer(id);
  if (!wasPlaying) return;
  warn(
    "Your player has been deleted, and this device has forgotten it. You can play on as a new player.",
  );
}
