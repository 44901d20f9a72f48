import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

/** The timeout is generous because the machine may be busy. Only a failing test waits this long. */
export const TIMEOUT = 30_000;

/** Waits until `read` gives `expected`, or text that matches it. */
export async function eventually(read, expected, timeout = TIMEOUT) {
  const deadline = Date.now() + timeout;
  for (let delay = 20; ; delay = Math.min(1.3 * delay, 200)) {
    const actual = await read();
    const isPattern = expected instanceof RegExp;
    if (isPattern ? expected.test(actual) : isDeepStrictEqual(actual, expected)) return;
    if (Date.now() > deadline) (isPattern ? assert.match : assert.deepEqual)(actual, expected);
    await pause(delay);
  }
}
