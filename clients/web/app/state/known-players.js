// The players that this browser holds, and which of them was chosen last.
//
// Each has keys of their own, so that tabs that store two players at once overwrite neither.

import { t } from "../ui/words.js";
import { canRemember, keysThatStart, recall, remember } from "./storage.js";

/**
 * @typedef {object} KnownPlayer
 * @property {string} id
 * @property {string} token The only key to their games.
 * @property {string} [alias] Unset until the server has been asked.
 * @property {string} [name]
 * @property {boolean} [nameLocked]
 * @property {boolean} [isRefused] The server did not know the token, which may be its own fault.
 * @property {string} [standsInFor] The id of the refused player in whose place they were made.
 */

/** What 0.1.0 stored about its one player, under these names alone. */
const OLD_KEYS = ["seat", "seat-x", "seat-o", "push"];

/** @type {(id: string | undefined) => KnownPlayer | undefined} */
export const knownPlayer = (id) => (id ? recall(`player:${id}`) : undefined);

/** @type {() => KnownPlayer[]} */
export const knownPlayers = () =>
  keysThatStart("player:")
    .flatMap((key) => recall(key) ?? [])
    .sort((a, b) => playerLabel(a).localeCompare(playerLabel(b)) || a.id.localeCompare(b.id));

/**
 * What a player is called on this device.
 * @param {{ name?: string, alias?: string }} player
 */
export const playerLabel = ({ name, alias }) => name || alias || t("players-unnamed");

/** @param {KnownPlayer} player */
export const storePlayer = (player) => remember(`player:${player.id}`, player);

export const chosenPlayer = () => knownPlayer(recall("chosen"));

/** @param {string} id */
export const choosePlayer = (id) => remember("chosen", id);

/** @type {(id: string | undefined, key: string) => any} */
export const recallOf = (id, key) => (id ? recall(`of:${id}:${key}`) : undefined);

/** @type {(id: string | undefined, key: string, value: unknown) => void} */
export function rememberOf(id, key, value) {
  if (knownPlayer(id)) remember(`of:${id}:${key}`, value);
}

/**
 * Leaves nothing of them behind. Nobody takes their place, since that would be somebody else.
 * @param {string} id
 */
export function erasePlayer(id) {
  for (const key of [`player:${id}`, ...keysThatStart(`of:${id}:`)]) remember(key, undefined);
  if (recall("chosen") === id) remember("chosen", undefined);
}

/** Takes over what 0.1.0 stored: one player, and those whose tokens the server had refused. */
export function carryOverOldStorage() {
  /** @type {KnownPlayer | undefined} */
  const player = recall("player");
  /** @type {KnownPlayer[]} */
  const refused = recall("set-aside") ?? [];
  const last = player ?? refused.at(-1);
  if (!last) return;
  for (const old of refused) if (!knownPlayer(old.id)) storePlayer({ ...old, isRefused: true });
  if (player) storePlayer({ ...knownPlayer(player.id), ...player, isRefused: undefined });
  choosePlayer(last.id);
  for (const key of OLD_KEYS) if (recall(key) !== undefined) rememberOf(last.id, key, recall(key));
  // In a storage that is full, the old copy may be the only one.
  if (!canRemember()) return;
  for (const key of ["player", "set-aside", ...OLD_KEYS]) remember(key, undefined);
}
