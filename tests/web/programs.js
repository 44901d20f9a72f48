// Finds and runs the other programs that the tests need.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const POSTGRES = "/usr/lib/postgresql";

/** The first of these that is on the path, or where Debian puts servers. */
export function findProgram(...names) {
  const releases = existsSync(POSTGRES) ? readdirSync(POSTGRES).sort((a, b) => b - a) : [];
  const postgres = releases.map((release) => join(POSTGRES, release, "bin"));
  const folders = [...postgres, ...process.env.PATH.split(delimiter), "/usr/sbin"];
  const path = names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  assert.ok(path, `These tests need ${names.join(" or ")}, which scripts/test installs.`);
  return path;
}

/** Runs a program until `test` ends. `prepare` is given a scratch folder, and says what to run in it. */
export async function runDuring(test, prepare) {
  const folder = mkdtempSync(join(tmpdir(), "noughts-"));
  const { program, flags, stopSignal = "SIGKILL", ...options } = await prepare(folder);
  const child = spawn(findProgram(program), flags, { cwd: folder, stdio: "ignore", ...options });
  const exited = once(child, "exit");
  test.after(async () => {
    child.kill(stopSignal);
    await exited;
    rmSync(folder, { recursive: true });
  });
}
