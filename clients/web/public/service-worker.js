// Shows each push as a notice, and leads a tap on it to its room. It caches and fetches nothing.
//
// It cannot read the player's token, so it leaves a subscription that the browser has replaced
// (`pushsubscriptionchange`) to the app's next start.

/// <reference lib="webworker" />

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;

/** A frozen tab never answers, and a tap's leave to open a window may last only a second. */
const ANSWER_TIME = 400;

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  // A push that shows nothing can cost the permission, so even an unreadable one is shown.
  const { title = "Noughts", body = "There is news of your games.", roomId } = read(event.data);
  const options = {
    body,
    tag: roomId ?? "noughts",
    renotify: true,
    icon: "icons/192.png",
    badge: "icons/badge.png",
    // The push's own `url` may be of another origin, where this browser is not the same player.
    data: new URL(roomId ? `r/${encodeURIComponent(roomId)}` : "#/games", scope).href,
  };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(goTo(event.notification.data));
});

/** @type {(data: PushMessageData | null) => { title?: string, body?: string, roomId?: string }} */
function read(data) {
  try {
    return data?.json() ?? {};
  } catch {
    return {};
  }
}

/** @param {string} address */
async function goTo(address) {
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tabs = windows.filter(({ url }) => url.startsWith(scope));
  const addresses = await Promise.all(tabs.map(addressOf));
  const tab = tabs[addresses.indexOf(address)];
  const focused = await tab?.focus().catch(() => undefined);
  if (!focused) await worker.clients.openWindow(address);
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
