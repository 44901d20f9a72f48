// Shows each push as a notice, and leads a tap on it to its room. It serves no request.
//
// Its address names the player whose subscription it has, since a device may hold several.
// It cannot read the app's storage, so the app leaves what else it needs in a cache.

/// <reference lib="webworker" />

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const player = new URL(worker.location.href).searchParams.get("player");

/** A frozen tab never answers, and a tap's leave to open a window may last only a second. */
const ANSWER_TIME = 400;

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => event.waitUntil(show(read(event.data))));

worker.addEventListener("pushsubscriptionchange", (event) =>
  /** @type {ExtendableEvent} */ (event).waitUntil(subscribeAgain()),
);

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const { address = scope, player } = event.notification.data;
  event.waitUntil(goTo(address, player));
});

/** @type {() => Promise<Partial<Record<"token" | "key" | "language" | "icon" | "title" | "body", string>>>} */
async function subscriber() {
  const cache = await caches.open(`noughts:${new URL(scope).pathname}`);
  return (await cache.match(new URL("subscriber", scope)))?.json() ?? {};
}

/** @param {ReturnType<typeof read>} push */
async function show({ title, body, roomId }) {
  // A push that shows nothing can cost the permission, so even an unreadable one is shown.
  const usual = await subscriber().catch(() => undefined);
  // The push's own `url` may be of another origin, where this browser is not the same player.
  const address = new URL(roomId ? `r/${encodeURIComponent(roomId)}` : "#/games", scope).href;
  const options = {
    body: body ?? usual?.body,
    tag: roomId ?? "noughts",
    renotify: true,
    icon: usual?.icon ?? "icons/192.png",
    badge: "icons/badge.png",
    data: { address, player },
  };
  await worker.registration.showNotification(title ?? usual?.title ?? "Noughts", options);
}

/** If this fails, the app subscribes at its next start. */
async function subscribeAgain() {
  const { token, key, language = "en" } = await subscriber();
  if (!token) return;
  const options = { userVisibleOnly: true, applicationServerKey: key };
  const { endpoint, keys } = (await worker.registration.pushManager.subscribe(options)).toJSON();
  await fetch(new URL("noughts.v1.NotificationService/Subscribe", scope), {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "accept-language": language,
      authorization: `Bearer ${token}`,
    },
    body: JSON.stringify({ endpoint, keys }),
  });
}

/** @type {(data: PushMessageData | null) => { title?: string, body?: string, roomId?: string }} */
function read(data) {
  try {
    return data?.json() ?? {};
  } catch {
    return {};
  }
}

/**
 * @param {string} address
 * @param {string} [player] Whose notice it is. Someone else may be playing by now.
 */
async function goTo(address, player) {
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tabs = windows.filter(({ url }) => url.startsWith(scope));
  const addresses = await Promise.all(tabs.map(addressOf));
  const tab = tabs[addresses.indexOf(address)];
  const focused = await tab?.focus().catch(() => undefined);
  if (focused) tab?.postMessage({ playAs: player });
  else await worker.clients.openWindow(player ? `${address}#player=${player}` : address);
}

/**
 * A tab's `url` is the one that it was loaded with, and the app changes screens without loading.
 * @type {(tab: WindowClient) => Promise<string>}
 */
const addressOf = (tab) =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    tab.postMessage("address?", [port2]);
    setTimeout(() => resolve(tab.url), ANSWER_TIME);
  });
