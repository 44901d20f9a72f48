// Who is playing in this browser, and the client that calls in their name.

import { Client, newRequestId } from "../client/noughts.js";
import { BASE } from "./address.js";
import { reasonOf } from "./failures.js";
import { showReconnecting, showWait, warn } from "./messages.js";
import { canRemember, recall, remember } from "./storage.js";
import { pause } from "./time.js";

/** @typedef {{ id: string, token: string }} Identity */

/** For how long other tabs wait for the one that is making the guest. */
const LEASE_TIME = 20_000;
/** Long enough for a write to storage to reach the other tabs. */
const SETTLING_TIME = 100;

const changes = new EventTarget();
/** @type {Identity | undefined} */
let identity = recall("player");

export const client = new Client(BASE, {
  token: identity?.token,
  onReconnecting: showReconnecting,
  onAskedToWait: showWait,
  onTokenInvalid: setAside,
});

/** @type {() => Identity[]} Those whose tokens the server has refused, oldest first. */
const setAsideSoFar = () => recall("set-aside") ?? [];

/** Undefined until the visitor first takes a seat. */
export const playerId = () => identity?.id;

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onPlayerChange = (listener, signal) =>
  changes.addEventListener("change", listener, { signal });

export async function startPlayer() {
  warnIfForgetful();
  addEventListener("storage", adoptStored);
  addEventListener("pageshow", adoptStored);
  const before = identity;
  const me = before && (await client.getMe().catch(() => undefined));
  if (me && identity === before) switchPlayer({ id: me.player.id, token: me.token });
  // A server that had lost its secret may have it back, so the tokens that were set aside get a try.
  for (const { token } of [...setAsideSoFar()].reverse()) {
    if (identity) return;
    const known = await new Client(BASE, { token }).getMe().catch(() => undefined);
    if (known && !identity) switchPlayer({ id: known.player.id, token: known.token });
  }
}

/**
 * Makes a call that seats the visitor, first making them a player if they are none.
 * @template T
 * @param {() => Promise<T>} call
 */
export function asPlayer(call) {
  return despiteBadToken(async () => {
    await ensurePlayer();
    return call();
  });
}

/**
 * Calls once more if the token is refused, by when it has been set aside.
 * @template T
 * @param {() => Promise<T>} call
 */
export async function despiteBadToken(call) {
  try {
    return await call();
  } catch (error) {
    if (reasonOf(error) !== "TOKEN_INVALID") throw error;
    return call();
  }
}

/**
 * Destroys the tokens of a player who is known to be deleted.
 * @param {string} id
 */
export function forgetPlayer(id) {
  const others = setAsideSoFar().filter((old) => old.id !== id);
  remember("set-aside", others.length > 0 ? others : undefined);
  adoptStored();
  if (identity?.id === id) switchPlayer(undefined);
}

/** Tabs take turns through a lease in storage, since plain HTTP has no `navigator.locks`. */
async function ensurePlayer() {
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
    const { player, token } = await client.call("PlayerService/CreateGuest");
    // If this outlasted the lease, another tab's guest may have a seat by now.
    adoptStored();
    if (!identity) switchPlayer({ id: player.id, token });
  } finally {
    remember("guest-lease", undefined);
  }
}

/**
 * A token is the only key to its games, and the fault may be the server's, so it is never destroyed.
 * @param {string} token
 */
function setAside(token) {
  adoptStored();
  if (identity?.token !== token) return;
  remember("set-aside", [...setAsideSoFar().filter((old) => old.token !== token), identity]);
  switchPlayer(undefined);
  warn(
    "This server no longer knows you, so your earlier games are out of reach. Your player may have been deleted from another device. You can play on as a new player.",
  );
}

/** @param {Identity | undefined} next Takes the place of this browser's player, in every tab. */
export function switchPlayer(next) {
  remember("player", next);
  warnIfForgetful();
  become(next);
}

function adoptStored() {
  const stored = recall("player");
  if (stored?.token !== identity?.token) become(stored);
}

/** @param {Identity | undefined} next */
function become(next) {
  const isSomeoneElse = next?.id !== identity?.id;
  identity = next;
  client.token = next?.token;
  if (isSomeoneElse) changes.dispatchEvent(new Event("change"));
}

function warnIfForgetful() {
  if (canRemember()) return;
  warn(
    "This browser cannot remember you. You can play, but leaving or reloading the page may lose your seat. To keep it, choose “Continue on another device” in the room, and open that link in your usual browser.",
  );
}
