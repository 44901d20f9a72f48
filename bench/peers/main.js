// Runs the rows, and reports. Start it with ./run. The table goes to standard output and progress
// to standard error. It exits 1 if a trial failed, but a missed target is no failure.

import { writeFileSync } from "node:fs";
import { constants } from "node:os";

import { runRounds } from "./harness/rounds.js";
import { chart } from "./report/chart.js";
import { describeRun } from "./report/machine.js";
import { table } from "./report/table.js";
import { cpu } from "./rows/cpu.js";
import { hour } from "./rows/hour.js";
import { idle } from "./rows/idle.js";
import { latency } from "./rows/latency.js";
import { scale } from "./rows/scale.js";
import { spectators } from "./rows/spectators.js";
import { watches } from "./rows/watches.js";
import { readSettings } from "./settings.js";

/** @type {Record<string, (settings: import("./settings.js").Settings) => import("./harness/rounds.js").Row>} */
const ROWS = { cpu, spectators, latency, idle, watches, scale, hour };

const settings = readSettings(Object.keys(ROWS));
const interruption = new AbortController();
for (const name of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(name, () => interruption.abort(name));
}
// A closed pipe or terminal must not end this process before it has stopped the others.
for (const output of [process.stdout, process.stderr]) {
  output.on("error", () => interruption.abort("SIGPIPE"));
}

const { signal } = interruption;
const lines = [];
let drawing;
for (const name of settings.rows) {
  const row = ROWS[name](settings);
  const { figures, isComplete } = await runRounds(name, row, settings.rounds, signal);
  if (signal.aborted) {
    process.exit(128 + constants.signals[/** @type {NodeJS.Signals} */ (signal.reason)]);
  }
  if (!isComplete) process.exitCode = 1;
  lines.push(...row.lines(figures));
  const isFull = isComplete && !settings.isShrunk;
  const path = settings.chart ?? (isFull ? settings.usualChart : undefined);
  if (row.chart && path) drawing = { path, svg: chart(row.chart(figures)) };
}

console.log(`${table(lines, { isJudged: !settings.isShrunk })}\n\n${describeRun(settings)}`);
if (drawing) {
  writeFileSync(drawing.path, drawing.svg);
  console.error(`drew ${drawing.path}`);
}
