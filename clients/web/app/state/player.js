// Who is playing in this browser, and the client that calls in their name.

import { Client, newRequestId, NoughtsError } from "../../public/client/noughts.js";
import { reasonOf } from "../ui/failures.js";
import { noteReconnecting, noteWait, unwarn, warn } from "../ui/messages.js";
import { redraw } from "../ui/render.js";
import { pause } from "../ui/time.js";
import { language, t } from "../ui/words.js";
import { BASE } from "./address.js";
import { hasFeature } from "./boot.js";
import {
  carryOverOldStorage,
  choosePlayer,
  chosenPlayer,
  erasePlayer,
  knownPlayer,
  knownPlayers,
  recallOf,
  rememberOf,
  storePlayer,
} from "./known-players.js";
import { onLanguageChange } from "./language.js";
import { askToKeepStorage, canRemember, recall, remember } from "./storage.js";

/** @import { Player } from "../../public/client/noughts.js" */
/** @import { KnownPlayer } from "./known-players.js" */

/** For how long other tabs wait for the one that is making the guest. */
const LEASE_TIME = 20_000;
/** Long enough for a write to storage to reach the other tabs. */
const SETTLING_TIME = 100;

const REFUSED = "warning-refused";

const changes = new EventTarget();
/** @type {KnownPlayer | undefined} The chosen player, unless the server refuses them. */
let identity;
/** The players as this tab last saw them. */
let lastSeen = "";
let hasWarnedOfNoStorage = false;

export const client = new Client(BASE, {
  onReconnecting: noteReconnecting,
  onAskedToWait: noteWait,
  onTokenInvalid: noteRefusal,
});

/** Undefined until the visitor first takes a seat. */
export const currentPlayer = () => identity;

export const playerId = () => identity?.id;

/**
 * Tells when someone else is playing, or nobody.
 * @type {(listener: () => void, signal?: AbortSignal) => void}
 */
export const onPlayerChange = (listener, signal) =>
  changes.addEventListener("change", listener, { signal });

/**
 * Tells when the device has been handed on: a player has been left or forgotten. Whoever becomes a
 * guest, or is refused by the server, is the same person as before.
 * @param {() => void} listener
 */
export const onHandover = (listener) => changes.addEventListener("handover", listener);

/**
 * Tells of any news of this browser's players, such as a new name.
 * @type {(listener: () => void, signal?: AbortSignal) => void}
 */
export const onKnownPlayers = (listener, signal) =>
  changes.addEventListener("known", listener, { signal });

export function startPlayer() {
  client.language = language();
  onLanguageChange(() => (client.language = language()));
  carryOverOldStorage();
  adoptStored();
  addEventListener("storage", adoptStored);
  addEventListener("pageshow", adoptStored);
  document.addEventListener("visibilitychange", () => document.hidden || checkPlayers());
  checkPlayers();
}

/** Another device may have renamed or deleted the player, and the server's word is what counts. */
export async function checkPlayers() {
  if (identity) await askAbout(identity);
  await retryRefused();
}

/**
 * Makes a call that seats the visitor, first making them a player if they are none.
 * @template T
 * @param {() => Promise<T>} call
 */
export function asPlayer(call) {
  return retryOnInvalidToken(async () => {
    await ensurePlayer();
    return call();
  });
}

/**
 * Calls once more if the token is refused, by when it is out of use.
 * @template T
 * @param {() => Promise<T>} call
 */
export async function retryOnInvalidToken(call) {
  try {
    return await call();
  } catch (error) {
    if (reasonOf(error) !== "TOKEN_INVALID") throw error;
    return call();
  }
}

/**
 * Keeps a player beside those who are here, and switches to them.
 * @param {{ player: Player, token: string }} me
 */
export function addPlayer(me) {
  keep(me);
  switchTo(me.player.id);
  askToKeepStorage();
}

/** @param {string} id Of a player that this browser holds, who then plays in every tab. */
export function switchTo(id) {
  if (knownPlayer(id)) choosePlayer(id);
  adoptStored();
}

/**
 * Notes what the server has said of a player, unless they have been forgotten meanwhile.
 * @type {(player: Player, token?: string) => void}
 */
export function notePlayer(player, token) {
  const known = knownPlayer(player.id);
  if (known) keep({ player, token: token ?? known.token });
  adoptStored();
}

/**
 * The one way in which a token is destroyed: on request, or when its player is known to be deleted.
 * @param {string} id
 */
export function forgetPlayer(id) {
  erasePlayer(id);
  adoptStored();
}

/** A server that was started on the wrong data may have the right data by now. */
export async function retryRefused() {
  const refused = knownPlayers().filter(({ isRefused }) => isRefused);
  await Promise.all(refused.map(askAbout));
  // If the server accepts the original player again and refuses the guest who stood in, switch back.
  const chosen = chosenPlayer();
  const original = chosen?.isRefused ? knownPlayer(chosen.standsInFor) : undefined;
  if (original && !original.isRefused) switchTo(original.id);
}

/**
 * Gets a player's latest name and token, or learns that the server does not know them.
 * @param {KnownPlayer} player
 */
async function askAbout({ token, isRefused }) {
  const me = await client.getMe({ token, patience: isRefused ? 0 : undefined }).catch(() => {});
  if (me) notePlayer(me.player, me.token);
}

/** @type {(me: { player: Player, token: string }, more?: Partial<KnownPlayer>) => void} */
function keep({ player: { id, alias, name, nameLocked }, token }, more) {
  const [known, seat] = [knownPlayer(id), recallOf(id, "seat")];
  // A form must not go on offering a name that the player has given up.
  if (known?.name && known.name !== name && seat?.name === known.name) {
    rememberOf(id, "seat", { ...seat, name: undefined });
  }
  storePlayer({ ...known, id, token, alias, name, nameLocked, isRefused: undefined, ...more });
}

/** Tabs take turns through a lease in storage, since plain HTTP has no `navigator.locks`. */
async function ensurePlayer() {
  if (chosenPlayer()?.isRefused) await retryRefused();
  const holder = newRequestId();
  for (adoptStored(); !identity; adoptStored()) {
    const lease = recall("guest-lease");
    if (lease?.holder === holder) return makeGuest();
    if (!lease || Math.abs(Date.now() - lease.time) > LEASE_TIME) {
      remember("guest-lease", { holder, time: Date.now() });
    }
    await pause(SETTLING_TIME);
  }
}

async function makeGuest() {
  try {
    if (!hasFeature("guests")) {
      const metadata = { message_id: "player-needed" };
      throw new NoughtsError("unimplemented", t("player-needed"), "", undefined, metadata);
    }
    const me = await client.call("PlayerService/CreateGuest");
    // If this outlasted the lease, another tab's player may have a seat by now.
    adoptStored();
    keep(me, { standsInFor: identity ? undefined : chosenPlayer()?.id });
    switchTo(identity?.id ?? me.player.id);
    askToKeepStorage();
  } finally {
    remember("guest-lease", undefined);
  }
}

/**
 * A token is the only key to its games, and the fault may be the server's, so it is kept.
 * @param {string} token
 */
function noteRefusal(token) {
  const player = knownPlayers().find((known) => known.token === token && !known.isRefused);
  if (player) storePlayer({ ...player, isRefused: true });
  adoptStored();
  if (player?.standsInFor) retryRefused();
}

/** Storage is what all tabs agree on, so every change goes there first and is then read back. */
function adoptStored() {
  const [before, chosen] = [identity, chosenPlayer()];
  identity = chosen?.isRefused ? undefined : chosen;
  client.token = identity?.token;
  warnIfNoStorage();
  if (before && before.id === chosen?.id && chosen.isRefused) warn(REFUSED);
  // It stays up while they play on as a new player.
  else if (!chosen?.isRefused && !knownPlayer(chosen?.standsInFor)?.isRefused) unwarn(REFUSED);

  if (identity?.id !== before?.id) changes.dispatchEvent(new Event("change"));
  if (before && before.id !== chosen?.id) changes.dispatchEvent(new Event("handover"));
  const seen = JSON.stringify([chosen?.id, knownPlayers()]);
  if (seen === lastSeen) return;
  lastSeen = seen;
  changes.dispatchEvent(new Event("known"));
  redraw();
}

function warnIfNoStorage() {
  if (canRemember() || hasWarnedOfNoStorage) return;
  hasWarnedOfNoStorage = true;
  warn("warning-forgetful");
}
