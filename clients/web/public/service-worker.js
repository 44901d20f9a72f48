// Shows each push as a notice, and leads a tap on it to its room. It caches and fetches nothing.
//
// Its address names the player whose subscription it has, since a device may hold several.
// It cannot read the player's token, so it leaves a subscription that the browser has replaced
// (`pushsubscriptionchange`) to the app's next start.

/// <reference lib="webworker" />

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const player = new URL(worker.location.href).searchParams.get("player");

/** A frozen tab never answers, and a tap's leave to open a window may last only a second. */
const ANSWER_TIME = 400;

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  // A push that shows nothing can cost the permission, so even an unreadable one is shown.
  const { title = "Noughts", body = "There is news of your games.", roomId } = read(event.data);
  // The push's own `url` may be of another origin, where this browser is not the same player.
  const address = new URL(roomId ? `r/${encodeURIComponent(roomId)}` : "#/games", scope).href;
  const options = {
    body,
    tag: roomId ?? "noughts",
    renotify: true,
    icon: "icons/192.png",
    badge: "icons/badge.png",
    data: { address, player },
  };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const { address = scope, player } = event.notification.data;
  event.waitUntil(goTo(address, player));
});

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
