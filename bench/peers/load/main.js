// A load generator with the flags and the report of `noughts bench --json`. It stops at the first
// failure, since a retry would hide a fault inside a slow move.
// Usage: node main.js colyseus|boardgame|workerd|connect|websocket --url URL --rooms N --seconds S
//          [--rate MOVES_PER_SECOND] [--spectators K] [--idle]

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { quantile } from "../statistics.js";
import { play } from "./table.js";

/** @typedef {(url: string, spectators: number) => Promise<import("./table.js").Table>} Seat */

const SEATED_AT_ONCE = 16;
/** The share of the run that the rate and the percentiles leave out. */
const WARM_UP = 0.1;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    url: { type: "string", default: "http://127.0.0.1:8080" },
    rooms: { type: "string", default: "100" },
    seconds: { type: "string", default: "10" },
    rate: { type: "string" },
    spectators: { type: "string", default: "0" },
    idle: { type: "boolean" },
  },
});
const rooms = Number(flags.rooms);
const seconds = Number(flags.seconds);

const tables = await seatAll((await import(`./${positionals[0]}.js`)).seat);
if (flags.idle) {
  console.log(`watching ${rooms} rooms`);
  await sleep(seconds * 1000);
} else {
  console.error("seated");
  console.log(JSON.stringify(await playAll()));
  // Leaving is no part of a move, so the players stay until the server's CPU time has been read.
  if (!process.stdin.isTTY) await once(process.stdin.resume(), "end");
}
// The connections would keep it running.
process.exit();

/** @param {Seat} seat */
async function seatAll(seat) {
  /** @type {import("./table.js").Table[]} */
  const seated = [];
  let begun = 0;
  const usher = async () => {
    while (begun++ < rooms) {
      const table = await seat(flags.url, Number(flags.spectators));
      await Promise.all(table.map(({ view }) => view.reach(0)));
      seated.push(table);
    }
  };
  await Promise.all(Array.from({ length: SEATED_AT_ONCE }, usher));
  return seated;
}

async function playAll() {
  const start = performance.now();
  const warm = start + seconds * 1000 * WARM_UP;
  const pace = flags.rate ? (1000 * rooms) / Number(flags.rate) : undefined;
  /** @type {number[]} */
  const times = [];
  let moves = 0;
  /** @type {(sent: number, took: number) => void} */
  const count = (sent, took) => {
    moves += 1;
    if (sent >= warm) times.push(took);
  };
  const plan = { end: start + seconds * 1000, pace };
  await Promise.all(tables.map((table) => play(table, plan, count)));
  return {
    rooms,
    seconds,
    moves,
    moves_per_second: Math.round(times.length / (seconds * (1 - WARM_UP))),
    p50_ms: Number(quantile(times, 0.5).toFixed(3)),
    p99_ms: Number(quantile(times, 0.99).toFixed(3)),
  };
}
