import { randomInt } from "node:crypto";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

import { Child } from "./child.js";

/** A scratch folder, a loopback address and the processes of one trial, which end with it. */
export class Stage {
  host = `127.${randomInt(1, 251)}.${randomInt(1, 251)}.1`;
  // Not under /tmp, which is often memory and would make every flush free.
  folder = mkdtempSync("/var/tmp/noughts-peers.");
  /** @type {Child[]} */
  #children = [];
  #signal;

  /**
   * @template T
   * @param {AbortSignal} signal Makes every wait on the stage throw.
   * @param {(stage: Stage) => Promise<T>} trial
   */
  static async use(signal, trial) {
    const stage = new Stage(signal);
    try {
      // PostgreSQL may run as another user.
      chmodSync(stage.folder, 0o711);
      return await trial(stage);
    } finally {
      // Loads before their server, and that before its database.
      for (const child of stage.#children.reverse()) await child.stop();
      rmSync(stage.folder, { recursive: true });
    }
  }

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
  }

  /**
   * It inherits only `PATH`, so that no setting of the caller's changes what is measured.
   * @param {string[]} command
   * @param {Partial<import("./child.js").Options>} [options]
   */
  start(command, options = {}) {
    this.#signal.throwIfAborted();
    const env = { PATH: process.env.PATH, ...options.env };
    const child = new Child(command, { ...options, env, cwd: this.folder, signal: this.#signal });
    this.#children.push(child);
    return child;
  }

  /** @param {number} seconds */
  sleep(seconds) {
    return setTimeout(seconds * 1000, undefined, { signal: this.#signal });
  }
}
