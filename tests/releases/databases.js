// How each kind of database is made, saved into a folder, and brought back from it.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startPostgres } from "../web/postgres.js";
import { findProgram } from "../web/programs.js";
import { until } from "./waiting.js";

const SECRET = "the-secret-of-a-stored-data-set-for-tests";

class Sqlite {
  flags = [];

  static start(_, server) {
    return new Sqlite(join(server.folder, "noughts-data"));
  }

  constructor(dataFolder) {
    this.dataFolder = dataFolder;
  }

  save(folder) {
    for (const file of readdirSync(this.dataFolder).filter((name) => !name.endsWith(".lock"))) {
      cpSync(join(this.dataFolder, file), join(folder, "noughts-data", file));
    }
  }

  restore(folder) {
    cpSync(join(folder, "noughts-data"), this.dataFolder, { recursive: true });
  }
}

class Postgres {
  static async start(test) {
    return new Postgres(await startPostgres(test));
  }

  constructor(url) {
    this.url = url;
    this.flags = [`--database-url=${this.url}`, `--secret=${SECRET}`];
  }

  save(folder) {
    const dump = execFileSync(findProgram("pg_dump"), ["--no-owner", "--no-privileges", this.url]);
    // Without the lines that only some releases of PostgreSQL know, and the comments.
    const isNeeded = (line) => !/^(--|\\(un)?restrict|SET transaction_timeout|$)/.test(line);
    writeFileSync(
      join(folder, "dump.sql"),
      `${String(dump).split("\n").filter(isNeeded).join("\n")}\n`,
    );
  }

  async restore(folder) {
    await until(() => spawnSync(findProgram("pg_isready"), ["-d", this.url]).status === 0);
    const flags = ["--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file", join(folder, "dump.sql")];
    execFileSync(findProgram("psql"), [...flags, this.url]);
  }
}

export const DATABASES = { sqlite: Sqlite, postgres: Postgres };
