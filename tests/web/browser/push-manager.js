// A visitor whose browser subscribes at a push service on loopback.

import { eventually } from "../eventually.js";
import { Visitor, WHOLE_BROWSER } from "./visitor.js";

/** Fakes `PushManager` in the page. A subscription survives reloads, and is tied to its server key. */
function standInForPushManager({ origin, keys }) {
  const stored = () => JSON.parse(localStorage.getItem("subscription"));
  const subscription = ({ endpoint, key }) => ({
    endpoint,
    options: { applicationServerKey: Uint8Array.fromBase64(key, { alphabet: "base64url" }).buffer },
    toJSON: () => ({ endpoint, expirationTime: null, keys }),
    unsubscribe: async () => (localStorage.removeItem("subscription"), true),
  });
  PushManager.prototype.getSubscription = async () => stored() && subscription(stored());
  PushManager.prototype.subscribe = async ({ userVisibleOnly, applicationServerKey: key }) => {
    if (window.hasNoPushService) throw new DOMException("No push service.", "AbortError");
    if (!userVisibleOnly || (stored() && stored().key !== key)) throw new Error("Wrong options.");
    const made = stored() ?? { endpoint: `${origin}/${crypto.randomUUID()}`, key };
    localStorage.setItem("subscription", JSON.stringify(made));
    return subscription(made);
  };
}

/** A visitor whose `pushManager` subscribes at `service`. */
export async function arrive(test, { origin, keys }, options = {}) {
  const visitor = await Visitor.arrive(test, {
    browser: WHOLE_BROWSER,
    permissions: ["notifications"],
    ...options,
  });
  await visitor.context.addInitScript(standInForPushManager, { origin, keys });
  return visitor;
}

export const subscriptionOf = ({ page }) =>
  page.evaluate(() => JSON.parse(localStorage.getItem("subscription")));

/** Gives functions that push to a visitor's service worker, list its notices, and tap a notice. */
export async function noticesOf({ context, page }, url) {
  const devTools = await context.newCDPSession(page);
  const registered = new Promise((resolve) =>
    devTools.once("ServiceWorker.workerRegistrationUpdated", resolve),
  );
  await devTools.send("ServiceWorker.enable");
  const [{ registrationId }] = (await registered).registrations;
  const { origin } = new URL(url);
  const [worker] = context.serviceWorkers();
  // Delivering does not wait for the worker, so the notices that it has shown are counted.
  await worker.evaluate(() => {
    const show = self.registration.showNotification.bind(self.registration);
    self.shown = 0;
    self.registration.showNotification = (...words) => show(...words).then(() => self.shown++);
  });
  let delivered = 0;
  async function deliver(data) {
    await devTools.send("ServiceWorker.deliverPushMessage", { origin, registrationId, data });
    await eventually(() => worker.evaluate(() => self.shown), ++delivered);
  }
  const notices = () =>
    worker.evaluate(async () =>
      (await self.registration.getNotifications()).map((it) => `${it.title}: ${it.body}`).sort(),
    );
  // Only a person's tap may focus or open a window, so `tap` only records those calls.
  const tap = (tag) =>
    worker.evaluate(async (tag) => {
      const done = [];
      self.WindowClient.prototype.focus = async () => done.push("focus");
      self.clients.openWindow = async (address) => done.push(address);
      const [notification] = await self.registration.getNotifications({ tag });
      const event = new self.NotificationEvent("notificationclick", { notification });
      await new Promise((waitUntil) => self.dispatchEvent(Object.assign(event, { waitUntil })));
      return done;
    }, tag);
  return { deliver, notices, tap };
}

/** Runs `act`, and gives the response to the page's next call of `method`. */
export async function answerTo(method, { page }, act) {
  const [response] = await Promise.all([page.waitForResponse(`**/${method}`), act()]);
  await response.finished();
  return response;
}
