// What processes have used, as Linux reports it.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const TICKS_A_SECOND = Number(execFileSync("getconf", ["CLK_TCK"], { encoding: "utf8" }));

/**
 * The user and system time of these processes, with their children's, dead or alive.
 * @param {number[]} pids
 */
export function cpuSeconds(pids) {
  const family = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => readStat(Number(name)) ?? [])
    .filter(({ pid, parent }) => pids.includes(pid) || pids.includes(parent));
  return family.reduce((sum, { ticks }) => sum + ticks, 0) / TICKS_A_SECOND;
}

/** @param {number} pid */
export function residentKibibytes(pid) {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/^VmRSS:\s*(\d+)/m)?.[1]);
}

/** @param {number} pid */
function readStat(pid) {
  let stat;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch {
    // It has ended since the listing.
    return undefined;
  }
  // The name before these fields can have spaces and brackets of its own.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  return { pid, parent: Number(fields[1]), ticks };
}
