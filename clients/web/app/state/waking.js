// After sleep or a change of network a stream can look open and be dead. This does not wait to find out.

import { client } from "./player.js";

const TICK = 2_000;
/** A tick this late means that the device slept. */
const LONGEST_GAP = 10_000;

export function reconnectOnWaking() {
  const reconnect = () => client.reconnect();
  addEventListener("online", reconnect);
  addEventListener("offline", reconnect);
  document.addEventListener("visibilitychange", () => document.hidden || reconnect());

  let lastTick = Date.now();
  setInterval(() => {
    // The timers of a hidden tab are late without any sleep.
    if (!document.hidden && Date.now() - lastTick > LONGEST_GAP) reconnect();
    lastTick = Date.now();
  }, TICK);
}
