// This browser's Web Push subscription, by which notices reach a player who has no page open.
//
// There is one, and it is for whoever is playing. The worker's address says whose it is.

import { Client, NoughtsError } from "../../public/client/noughts.js";
import { redraw } from "../ui/render.js";
import { language, t } from "../ui/words.js";
import { BASE } from "./address.js";
import { asset, boot } from "./boot.js";
import { chosenPlayer, knownPlayer, recallOf, rememberOf } from "./known-players.js";
import { onLanguageChange } from "./language.js";
import { client, onKnownPlayers, onPlayerChange, playerId } from "./player.js";

/** @typedef {"on" | "off" | "blocked" | "needs-home-screen"} PushState */

/** For how long a player who has tapped waits for the server. */
const SUBSCRIBE_TIMEOUT = 5_000;
/** Where the worker, which cannot read the storage, finds what it needs of the subscriber. */
const SUBSCRIBER = { cache: `noughts:${BASE.pathname}`, url: new URL("subscriber", BASE) };

const hasPush = "serviceWorker" in navigator && "PushManager" in self && "Notification" in self;
/** Safari on an iPhone or iPad has push only in an app on the Home Screen. */
const needsHomeScreen =
  !hasPush && isSecureContext && "standalone" in navigator && !navigator.standalone;

/** Apart from the app's client, so that a notifier that is down does not show as "Reconnecting…". */
const notifier = new Client(BASE);
/** Only the worker's own address can come of it. */
const policy = /** @type {any} */ (self).trustedTypes?.createPolicy("service-worker", {
  createScriptURL: workerAddress,
});
/** @type {PushState | undefined} */
let lastState;
let hasServerKey = false;
/** @type {Promise<string> | undefined} */
let serverKey;
let renewing = new AbortController();
/** Whether notices are wanted, but subscribing again was refused. */
let hasLapsed = false;

/** @type {() => boolean | undefined} Undefined until the player has said. */
const isWanted = () => recallOf(playerId(), "push");
const isPermitted = () => hasPush && Notification.permission === "granted";

function tell() {
  lastState = state();
  redraw();
}

export const hasChosenPush = () => isWanted() !== undefined;

/** @param {(id: string) => void} onTap Told whose notice has brought this tab to the front. */
export function startPush(onTap) {
  if (!hasPush) return;
  navigator.serviceWorker.addEventListener("message", ({ data, ports }) => {
    if (data === "address?") ports[0]?.postMessage(location.href);
    else if (data?.playAs) onTap(data.playAs);
  });
  addEventListener("storage", tell);
  navigator.permissions?.query({ name: "notifications" }).then(
    (permission) => permission.addEventListener("change", renewPush),
    () => {},
  );
  onPlayerChange(renewPush);
  onLanguageChange(renewPush);
  onKnownPlayers(clearUp);
  renewPush();
  clearUp();
}

/** To be called before {@link pushState} is first shown. */
export async function lookForPush() {
  if (!hasPush && !needsHomeScreen) return;
  hasServerKey = Boolean(await pushKey().catch(() => undefined));
  tell();
}

/** Undefined where there can be no notices. */
export const pushState = () => (hasServerKey ? lastState : undefined);

/** Call it straight from a tap, since it may ask for permission. It throws if subscribing fails. */
export async function turnOnPush() {
  renewing.abort();
  const id = playerId();
  try {
    const isGranted = (await Notification.requestPermission()) === "granted";
    if (id !== playerId()) return;
    if (isGranted) await subscribe({ patience: SUBSCRIBE_TIMEOUT });
    hasLapsed = false;
    rememberOf(id, "push", isGranted);
  } finally {
    tell();
  }
}

/** It throws if notices may still come. */
export async function turnOffPush() {
  renewing.abort();
  await caches.delete(SUBSCRIBER.cache);
  const subscription = await (await registration())?.pushManager.getSubscription();
  if (subscription) {
    const options = { token: client.token, patience: 0 };
    // Either is enough: the server forgets a subscription once the push service says that it is gone.
    await Promise.any([
      subscription.unsubscribe(),
      notifier.unsubscribe(subscription.endpoint, options),
    ]);
  }
  declinePush();
}

/**
 * Tells the server, while the token is still at hand. The browser's part follows by itself.
 * @param {{ id: string, token: string }} player Who is about to be forgotten.
 */
export function stopNoticesOf({ id, token }) {
  if (!hasPush) return;
  inTurn(async () => {
    const registered = await registration();
    if (registered && ownerOf(registered) === id) await drop(registered, token);
  }).catch(() => {});
}

export function declinePush() {
  rememberOf(playerId(), "push", false);
  tell();
}

/** @param {string} roomId Of a room that is on screen, which makes its notice old news. */
export async function closeNoticeOf(roomId) {
  if (document.hidden || !isPermitted()) return;
  const shown = await (await registration())?.getNotifications({ tag: roomId }).catch(() => []);
  for (const notice of shown ?? []) notice.close();
}

/** @returns {PushState} */
function state() {
  if (needsHomeScreen) return "needs-home-screen";
  if (Notification.permission === "denied") return "blocked";
  return isWanted() && isPermitted() && !hasLapsed ? "on" : "off";
}

/** The browser or the server may have dropped the subscription. */
export async function renewPush() {
  renewing.abort();
  renewing = new AbortController();
  const { signal } = renewing;
  hasLapsed = false;
  tell();
  if (!isWanted() || !isPermitted() || !playerId()) return;
  try {
    await subscribe({ signal, outwaitLimits: true });
  } catch (error) {
    // A server that cannot be reached most likely has the subscription still.
    if (signal.aborted || (error instanceof NoughtsError && !error.isLasting)) return;
    hasLapsed = true;
  }
  tell();
}

/** @param {import("../../public/client/noughts.js").CallOptions} options */
async function subscribe(options) {
  const [id = "", token] = [playerId(), client.token];
  const key = await pushKey();
  const subscription = await inTurn(async () => {
    options.signal?.throwIfAborted();
    await dropIfAnothers();
    const { pushManager } = await activeWorker(id);
    const old = await pushManager.getSubscription();
    // A server whose data was lost has a new key, and a browser keeps to one key at a time.
    if (old && base64url(old.options.applicationServerKey) !== key) await old.unsubscribe();
    await tellWorker({ token, key, language: language() });
    return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  });
  notifier.language = language();
  await notifier.subscribe(subscription.toJSON(), { ...options, token });
}

/** @param {{ token?: string, key: string, language: string }} subscriber */
async function tellWorker(subscriber) {
  const icon = boot.site.logo === "icon.svg" ? "icons/192.png" : asset(boot.site.logo);
  const looks = { icon, title: boot.site.name, body: t("notices-unreadable") };
  const cache = await caches.open(SUBSCRIBER.cache);
  await cache.put(SUBSCRIBER.url, new Response(JSON.stringify({ ...subscriber, ...looks })));
}

/** Stops the notices of a player who is no longer playing, and removes those of one who has gone. */
function clearUp() {
  inTurn(dropIfAnothers)
    .then(removeNoticesOfForgotten)
    .catch(() => {});
}

/** Outside the lock, so that a slow list of notices holds up no subscription. */
async function removeNoticesOfForgotten() {
  const hasGone = (/** @type {string | undefined} */ id) => id && !knownPlayer(id);
  for (const notice of (await (await registration())?.getNotifications()) ?? []) {
    if (hasGone(notice.data?.player)) notice.close();
  }
  await inTurn(async () => {
    const registered = await registration();
    if (registered && hasGone(ownerOf(registered))) await registered.unregister();
  });
}

/** The next player gets a new subscription, so that no push that is on its way is taken for theirs. */
async function dropIfAnothers() {
  const registered = await registration();
  const owner = registered && ownerOf(registered);
  // One whom the server refuses is still the chosen one, and gets notices if it knows them again.
  if (owner && owner !== chosenPlayer()?.id) await drop(registered, knownPlayer(owner)?.token);
}

/** @type {(registered: ServiceWorkerRegistration, token?: string) => Promise<void>} */
async function drop({ pushManager }, token) {
  await caches.delete(SUBSCRIBER.cache);
  const subscription = await pushManager.getSubscription();
  if (!subscription) return;
  // If this fails, the server hears from the push service that the subscription is gone.
  if (token) notifier.unsubscribe(subscription.endpoint, { token, patience: 0 }).catch(() => {});
  await subscription.unsubscribe();
}

/**
 * Every tab hears of a switch, and one must not drop what another has just subscribed.
 * @template T
 * @param {() => Promise<T>} job
 */
async function inTurn(job) {
  return await navigator.locks.request(`noughts:${BASE.pathname}:push`, job);
}

/** A lasting refusal, as from a server with no notifier, is kept. Otherwise it is asked for again. */
function pushKey() {
  serverKey ??= notifier.getPushKey().catch((error) => {
    if (!error.isLasting) serverKey = undefined;
    throw error;
  });
  return serverKey;
}

/** @param {string} id Of the player whose notices the worker is to show. */
function workerAddress(id) {
  return new URL(`service-worker.js?${new URLSearchParams({ player: id })}`, BASE).href;
}

/** @param {ServiceWorkerRegistration} registered */
function ownerOf({ installing, waiting, active }) {
  const worker = installing ?? waiting ?? active;
  return (worker && new URL(worker.scriptURL).searchParams.get("player")) ?? undefined;
}

/**
 * `serviceWorker.ready` could give the last player's worker, or another server's on this origin.
 * @param {string} id
 */
async function activeWorker(id) {
  const address = workerAddress(id);
  const registered = await navigator.serviceWorker.register(policy?.createScriptURL(id) ?? address);
  while (registered.active?.scriptURL !== address) {
    const worker = registered.installing ?? registered.waiting;
    if (!worker || worker.state === "redundant") throw new Error("The worker did not start.");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return registered;
}

async function registration() {
  const nearest = await navigator.serviceWorker.getRegistration(BASE).catch(() => undefined);
  return nearest?.scope === BASE.href ? nearest : undefined;
}

/** @param {ArrayBuffer | null} bytes */
const base64url = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes ?? new ArrayBuffer(0))))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
