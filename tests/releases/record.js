// Stores what a release promises, in a folder named for its version. Run it once, on that release's build:
//   node tests/releases/record.js

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, ROOT, Server } from "../web/server.js";
import { commandLines } from "./commands.js";
import { DATABASES } from "./databases.js";
import { playHistory } from "./history.js";

const version = String(execFileSync(BINARY, ["--version"])).match(/\d\S+/)[0];
const release = join(import.meta.dirname, version);
// This fails if the folder is there: what a release stored is never written again.
mkdirSync(release);

const image = ["--exclude-source-info", "--output", join(release, "protos.binpb")];
execFileSync(join(ROOT, "node_modules/.bin/buf"), ["build", ...image], { cwd: ROOT });
writeFileSync(join(release, "commands.txt"), `${commandLines().join("\n")}\n`);

for (const [name, Database] of Object.entries(DATABASES)) {
  test(`${name} is stored`, async (t) => {
    const [server, folder] = [new Server(), join(release, name)];
    t.after(() => server.dispose());
    const database = await Database.start(t, server);
    Object.assign(server, { flags: database.flags, logLevel: "error" });
    const { reads, ...facts } = await playHistory(t, server);

    mkdirSync(folder);
    database.save(folder);
    writeFileSync(join(folder, "facts.json"), `${JSON.stringify(facts, null, 2)}\n`);
    writeFileSync(
      join(folder, "reads.jsonl"),
      reads.map((it) => `${JSON.stringify(it)}\n`).join(""),
    );
  });
}
