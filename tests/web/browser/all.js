// Runs this folder's tests in one process, so that Playwright and Chromium start only once.
//
// The tests run side by side, so none may block Node for long or change its globals.

import { readdirSync } from "node:fs";
import { describe } from "node:test";
// Imported first, so that the shared browsers close only when every test is over.
import "./visitor.js";

/** These mostly wait, some for nearly a minute, so they start first. */
const FIRST = ["real-time.test.js"];

describe("in a browser", { concurrency: 6 }, async () => {
  const files = readdirSync(import.meta.dirname).filter((name) => name.endsWith(".test.js"));
  for (const file of new Set([...FIRST, ...files])) await import(`./${file}`);
});
