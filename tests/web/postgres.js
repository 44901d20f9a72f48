// Starts a real PostgreSQL.

import { execFile } from "node:child_process";
import { chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, runDuring } from "./programs.js";
import { ownAddress } from "./server.js";

const PASSWORD = "a-password-for-tests";
/** PostgreSQL will not run as root. */
const UNPRIVILEGED = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

/** Gives the database's URL, without waiting for PostgreSQL to accept connections. */
export async function startPostgres(test) {
  const host = ownAddress();
  await runDuring(test, async (folder) => {
    if (UNPRIVILEGED.uid) chownSync(folder, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
    writeFileSync(join(folder, "password"), PASSWORD);
    const setUp = "-D data -U noughts -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N";
    const options = { cwd: folder, ...UNPRIVILEGED };
    await promisify(execFile)(findProgram("initdb"), setUp.split(" "), options);
    const flags = ["-D", "data", "-k", "", "-h", host, "-p", "15432"];
    return { program: "postgres", flags, stopSignal: "SIGQUIT", ...UNPRIVILEGED };
  });
  return `postgres://noughts:${PASSWORD}@${host}:15432/postgres`;
}
