// The side-by-side benchmark still runs. How fast anything is, is no test's business.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { BINARY, NO_OUTAGES, ROOT } from "./server.js";

test("every contender plays its games, and has a cost in the table", async () => {
  const flags = ["cpu", "--shrink", "20", "--rounds", "1", "--seconds", "1"];
  const { stdout } = await promisify(execFile)(join(ROOT, "bench/peers/run"), flags, {
    env: { ...process.env, ...NO_OUTAGES, NOUGHTS_BIN: BINARY },
  });
  const costs = [...stdout.matchAll(/^\|[^|]*\| ([^|]+) \| [1-9][\d,.]* µs \|/gm)];
  assert.equal(new Set(costs.map(([, contender]) => contender)).size, 7, stdout);
});
