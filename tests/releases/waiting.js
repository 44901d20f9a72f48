import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

const TIMEOUT = 60_000;

/** Asks until the answer is truthy, and gives it. */
export async function until(ask) {
  for (const deadline = Date.now() + TIMEOUT; Date.now() < deadline; await setTimeout(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`This never came true: ${ask}`);
}
