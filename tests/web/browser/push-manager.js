// A visitor whose browser subscribes at a push service on loopback.

import { Visitor, WHOLE_BROWSER } from "./visitor.js";

/** Runs in the page. Like the real one, it keeps its subscription, and to the key that it was made with. */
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

/** Does `act`, and waits for the call that it leads to. */
export async function answerTo(method, { page }, act) {
  const [response] = await Promise.all([page.waitForResponse(`**/${method}`), act()]);
  await response.finished();
  return response;
}
