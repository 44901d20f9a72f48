// What a person does with this device's players: bringing one, starting one, switching, forgetting.

import { newRequestId } from "../../public/client/noughts.js";
import { toast, warn } from "../ui/messages.js";
import { isolated, t } from "../ui/words.js";
import { deviceCodeIn } from "./address.js";
import { chosenPlayer, knownPlayer, playerLabel, recallOf, rememberOf } from "./known-players.js";
import { addPlayer, client, forgetPlayer, playerId, switchTo } from "./player.js";
import { stopNoticesOf } from "./push.js";
import { recallInTab, rememberInTab } from "./storage.js";

/** @import { DeviceCode } from "../../public/client/noughts.js" */

/** Half of a code is enough to know it again, and of no use to whoever reads the storage. */
const codeHint = (/** @type {string} */ text) => deviceCodeIn(text)?.slice(0, 5).toUpperCase();

/** @param {DeviceCode} made */
export const noteOwnCode = ({ code }) => rememberOf(playerId(), "code-hint", codeHint(code));

/**
 * Why using a code would be pointless, as far as that shows without spending it.
 * @param {string} text A code or its link, as it was typed or pasted.
 */
export function faultInCode(text) {
  if (text.trim() === "") return t("code-missing");
  if (!deviceCodeIn(text)) return t("code-malformed");
  return codeHint(text) === recallOf(playerId(), "code-hint") ? t("code-own") : undefined;
}

/**
 * It takes no signal, since giving up halfway would waste the code.
 * @param {string} text A code or its link, as it was typed or pasted.
 */
export async function redeem(text) {
  // With the same id, a try after a lost reply or a reload gets the player that the first one got.
  const requestId = recallInTab("redemption") ?? newRequestId();
  rememberInTab("redemption", requestId);
  const before = playerId();
  const me = await client.redeemDeviceCode(deviceCodeIn(text) ?? text, { requestId });
  rememberInTab("redemption", undefined);
  addPlayer(me);
  const name = isolated(playerLabel(me.player));
  toast(t(me.player.id === before ? "code-was-own" : "code-redeemed", { name }), { isCalm: true });
}

export async function startNewPlayer() {
  const me = await client.createGuest();
  addPlayer(me);
  toast(t("players-started", { name: isolated(playerLabel(me.player)) }), { isCalm: true });
}

/** @param {string} id Does nothing unless this browser holds that player. */
export function playAs(id) {
  const player = knownPlayer(id);
  if (!player || id === playerId()) return;
  switchTo(id);
  toast(t("players-switched", { name: isolated(playerLabel(player)) }), { isCalm: true });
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
  if (wasPlaying) warn("warning-deleted");
}
