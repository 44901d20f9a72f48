// Starts the real binary for a test.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(import.meta.dirname, "../..");
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const BINARY = process.env.NOUGHTS_BIN ?? join(TARGET, "debug/noughts");

/** Keeps a slow restart from counting as an outage. Tests of outages pass `--outage-after`. */
export const NO_OUTAGES = { NOUGHTS_OUTAGE_AFTER: "10years" };

/** The bytes before each message of a stream: its flags and its length. */
const PREFIX = 5;

/** A random loopback address, so that no other test takes a server's port during a restart. */
export const ownAddress = () => [127, ...[0, 0, 0].map(() => randomInt(1, 255))].join(".");

export class Server {
  folder = mkdtempSync(join(tmpdir(), "noughts-"));
  listen = `${ownAddress()}:18080`;
  url = `http://${this.listen}`;
  logLevel = "warn";
  variables = {};
  #skipped = 0;

  /** The server is killed, and its data removed, when `test` ends. */
  static async start(test, ...flags) {
    const server = Object.assign(new Server(), { flags });
    test.after(() => server.dispose());
    await server.revive();
    return server;
  }

  /** Starts a server with a wall clock that {@link Server.skip} can set. */
  static async startWithFakeClock(test, ...flags) {
    const server = Object.assign(new Server(), { flags });
    test.after(() => server.dispose());
    const library = execFileSync("faketime", ["-m", "-f", "+0", "printenv", "LD_PRELOAD"]);
    server.variables = {
      LD_PRELOAD: String(library).trim(),
      FAKETIME_TIMESTAMP_FILE: "clock",
      FAKETIME_NO_CACHE: "1",
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
    };
    server.skip(0);
    await server.revive();
    return server;
  }

  /** Puts the server's clock forward or back, whether or not it is running. */
  skip(seconds) {
    this.#skipped += seconds;
    const draft = join(this.folder, "clock.new");
    writeFileSync(draft, `${this.#skipped < 0 ? "" : "+"}${this.#skipped}\n`);
    renameSync(draft, join(this.folder, "clock"));
  }

  /** Starts the server's process, or restarts it on the same address and data. */
  async revive() {
    const options = {
      cwd: this.folder,
      env: { RUST_LOG: this.logLevel, ...NO_OUTAGES, ...this.variables },
      stdio: ["ignore", "pipe", 2],
    };
    this.process = spawn(BINARY, ["serve", "--listen", this.listen, ...this.flags], options);
    this.exited = once(this.process, "exit");
    const firstLine = once(createInterface(this.process.stdout), "line");
    const [line] = await Promise.race([firstLine, this.exited]);
    assert.equal(line, `listening on ${this.url}`);
  }

  async kill(signal = "SIGKILL") {
    this.process?.kill(signal);
    await this.exited;
  }

  async dispose() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** A Connect JSON call that must succeed, such as `call("PlayerService/CreateGuest")`. */
  async call(method, request = {}, token = undefined, headers = {}) {
    const response = await this.#post(method, "json", JSON.stringify(request), token, headers);
    const reply = await response.json();
    assert.ok(response.ok, JSON.stringify(reply));
    return reply;
  }

  /** A Connect JSON call that must succeed, of a method that replies with a stream. */
  async *stream(method, request = {}, token = undefined) {
    const [prefix, message] = [Buffer.alloc(PREFIX), Buffer.from(JSON.stringify(request))];
    prefix.writeUInt32BE(message.length, 1);
    const framed = Buffer.concat([prefix, message]);
    let unread = Buffer.alloc(0);
    for await (const chunk of (await this.#post(method, "connect+json", framed, token)).body) {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= PREFIX && unread.length >= PREFIX + unread.readUInt32BE(1)) {
        const [isTheEnd, length] = [unread[0] === 2, PREFIX + unread.readUInt32BE(1)];
        const reply = JSON.parse(unread.subarray(PREFIX, length));
        if (isTheEnd) return assert.equal(reply.error, undefined);
        yield reply;
        unread = unread.subarray(length);
      }
    }
  }

  #post(method, type, body, token, more = {}) {
    const headers = { "content-type": `application/${type}`, ...more };
    if (token) headers.authorization = `Bearer ${token}`;
    return fetch(`${this.url}/noughts.v1.${method}`, { method: "POST", headers, body });
  }
}

/** Gives a folder with these files in it, which is removed when `test` ends. */
export function ownFiles(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "noughts-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}
