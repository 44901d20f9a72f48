import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, release, totalmem } from "node:os";

/**
 * What the figures were measured on, and with.
 * @param {import("../settings.js").Settings} settings
 */
export function describeRun({ rounds, seconds }) {
  const { dependencies } = JSON.parse(
    readFileSync(new URL("../package.json", import.meta.url), "utf8"),
  );
  const machine = [
    `${availableParallelism()} cores (${cpus()[0].model.trim()})`,
    `${Math.round(totalmem() / 2 ** 30)} GiB`,
    `Linux ${release().match(/^\d+\.\d+/)}`,
    ask(["findmnt", "--noheadings", "--output", "FSTYPE", "--target", "/var/tmp"], /\S+/),
  ];
  const versions = {
    Noughts: ask([process.env.NOUGHTS_BIN ?? "noughts", "--version"], /\d\S*/),
    Colyseus: dependencies["@colyseus/core"],
    "boardgame.io": dependencies["boardgame.io"],
    "bgio-postgres": dependencies["bgio-postgres"],
    workerd: dependencies.workerd,
    Node: process.versions.node,
    PostgreSQL: ask(["postgres", "--version"], /\d\S*/),
  };
  const programs = Object.entries(versions).filter(([, version]) => version);
  return [
    `Machine: ${machine.filter(Boolean).join(", ")}. It also ran the load.`,
    `Versions: ${programs.map((pair) => pair.join(" ")).join(", ")}.`,
    `Rounds: ${rounds} of ${seconds} s. A figure with no range is from one round.`,
  ].join("\n");
}

/** @type {(command: string[], wanted: RegExp) => string | undefined} */
const ask = ([program, ...args], wanted) =>
  spawnSync(program, args, { encoding: "utf8" }).stdout?.match(wanted)?.[0];
