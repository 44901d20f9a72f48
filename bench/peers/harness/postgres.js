import { randomBytes } from "node:crypto";
import { chownSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PORT = "15432";
const NOBODY = 65534;

/**
 * A new cluster with the default settings, so every commit is flushed.
 * @param {import("./stage.js").Stage} stage
 */
export async function startPostgres(stage) {
  const folder = join(stage.folder, "postgres");
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  const password = randomBytes(32).toString("hex");
  mkdirSync(folder, { mode: 0o700 });
  writeFileSync(passwordFile, password);
  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) for (const path of [folder, passwordFile]) chownSync(path, user.uid, user.gid);

  const access = ["-U", "bench", "-A", "scram-sha-256", "--pwfile", passwordFile];
  await stage.start(["initdb", "-D", data, ...access, "-E", "UTF8", "--no-locale"], user).succeed();
  const address = ["-h", stage.host, "-p", PORT];
  // After SIGTERM it would wait for its clients to leave.
  const child = stage.start(["postgres", "-D", data, "-k", "", ...address], {
    ...user,
    stopWith: "SIGINT",
  });
  await child.errorLine(/ready to accept connections/);
  return { child, url: `postgres://bench:${password}@${stage.host}:${PORT}/postgres` };
}
