// This browser's Web Push subscription, by which notices reach a player who has no page open.

import { Client, NoughtsError } from "../client/noughts.js";
import { BASE } from "./address.js";
import { client, onPlayerChange, playerId } from "./player.js";
import { recall, remember } from "./storage.js";

/** @typedef {"on" | "off" | "blocked" | "needs-home-screen"} PushState */

/** For how long a player who has tapped waits for the server. */
const PATIENCE = 5_000;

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
const changes = new EventTarget();
/** @type {Promise<string> | undefined} */
let serverKey;
let renewing = new AbortController();
/** Whether notices are wanted, but subscribing again was refused. */
let hasLapsed = false;

/** @type {() => boolean | undefined} Undefined until the player has said. */
const isWanted = () => recall("push");
const isPermitted = () => hasPush && Notification.permission === "granted";
const tell = () => changes.dispatchEvent(new Event("change"));

export const hasChosenPush = () => isWanted() !== undefined;

export function startPush() {
  if (!hasPush) return;
  navigator.serviceWorker.addEventListener("message", ({ data, ports }) => {
    if (data === "address?") ports[0]?.postMessage(location.href);
  });
  addEventListener("storage", tell);
  navigator.permissions?.query({ name: "notifications" }).then(
    (permission) => permission.addEventListener("change", renew),
    () => {},
  );
  onPlayerChange(renew);
  renew();
}

/**
 * Tells how things stand, now and at each change. It never tells if there can be no notices here.
 * @type {(listener: (state: PushState) => void, signal: AbortSignal) => Promise<void>}
 */
export async function onPushState(listener, signal) {
  if (!hasPush && !needsHomeScreen) return;
  if (!(await pushKey().catch(() => undefined)) || signal.aborted) return;
  changes.addEventListener("change", () => listener(state()), { signal });
  listener(state());
}

/** Call it straight from a tap, since it may ask for permission. It throws if subscribing fails. */
export async function turnOnPush() {
  renewing.abort();
  try {
    const isGranted = (await Notification.requestPermission()) === "granted";
    if (isGranted) await subscribe({ patience: PATIENCE });
    hasLapsed = false;
    remember("push", isGranted);
  } finally {
    tell();
  }
}

/** It throws if notices may still come. */
export async function turnOffPush() {
  renewing.abort();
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

/** After a deletion, of which the server's part is done. The next player is asked afresh. */
export async function forgetPush() {
  renewing.abort();
  remember("push", undefined);
  if (!hasPush) return;
  const subscription = await (await registration())?.pushManager.getSubscription().catch(() => {});
  await subscription?.unsubscribe().catch(() => {});
}

export function declinePush() {
  remember("push", false);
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

/** The browser or the server may have dropped the subscription, or it may be another player's. */
async function renew() {
  renewing.abort();
  renewing = new AbortController();
  const { signal } = renewing;
  tell();
  if (!isWanted() || !isPermitted() || !playerId()) return;
  try {
    await subscribe({ signal, outwaitLimits: true });
    hasLapsed = false;
  } catch (error) {
    // A server that cannot be reached most likely has the subscription still.
    if (signal.aborted || (error instanceof NoughtsError && !error.isLasting)) return;
    hasLapsed = true;
  }
  tell();
}

/** @param {import("../client/noughts.js").CallOptions} options */
async function subscribe(options) {
  const key = await pushKey();
  const { pushManager } = await activeWorker();
  const old = await pushManager.getSubscription();
  options.signal?.throwIfAborted();
  // A server whose data was lost has a new key, and a browser keeps to one key at a time.
  if (old && base64url(old.options.applicationServerKey) !== key) await old.unsubscribe();
  const subscription = await pushManager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: key,
  });
  await notifier.subscribe(subscription.toJSON(), { ...options, token: client.token });
}

/** A lasting refusal, as from a server with no notifier, is kept. Otherwise it is asked for again. */
function pushKey() {
  serverKey ??= notifier.getPushKey().catch((error) => {
    if (!error.isLasting) serverKey = undefined;
    throw error;
  });
  return serverKey;
}

function workerAddress() {
  return new URL("service-worker.js", BASE).href;
}

/** `serviceWorker.ready` could give the worker of another server, further up the same origin. */
async function activeWorker() {
  const address = policy?.createScriptURL("") ?? workerAddress();
  const registered = await navigator.serviceWorker.register(address);
  while (!registered.active) {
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
