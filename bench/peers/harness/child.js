import { spawn } from "node:child_process";
import { basename } from "node:path";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Options
 * @property {string} cwd
 * @property {NodeJS.ProcessEnv} env
 * @property {AbortSignal} signal Gives up a wait, and leaves the process running.
 * @property {number} [uid]
 * @property {number} [gid]
 * @property {NodeJS.Signals} [stopWith]
 */

/** Seconds to wait for what should take far fewer. */
export const PATIENCE = 300;
const SECONDS_TO_STOP = 10;
const KEPT_OF_ERRORS = 2_000;

/** A process of ours. Every wait for it has a deadline. */
export class Child {
  #name;
  #options;
  #process;
  #errors = "";
  #hasEnded = false;
  /** @type {Promise<number | string>} Its exit code, or what else ended it. */
  #ending;
  /** @type {Promise<string>} */
  #firstLine;

  /**
   * @param {string[]} command
   * @param {Options} options
   */
  constructor([program, ...args], options) {
    const { cwd, env, uid, gid } = options;
    this.#name = [program, ...args.slice(0, 1)].map((word) => basename(word)).join(" ");
    this.#options = options;
    const child = (this.#process = spawn(program, args, { cwd, env, uid, gid }));
    this.#ending = new Promise((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("close", (code, signal) => resolve(code ?? String(signal)));
    }).finally(() => (this.#hasEnded = true));
    this.#firstLine = new Promise((resolve) => createInterface(child.stdout).once("line", resolve));
    child.stderr.on("data", (text) => {
      this.#errors = (this.#errors + text).slice(-KEPT_OF_ERRORS);
    });
  }

  /** Throws if it has ended, when its id would mean nothing. */
  get pid() {
    this.expectRunning();
    return Number(this.#process.pid);
  }

  expectRunning() {
    if (this.#hasEnded) throw this.#failure("has ended");
  }

  /** Of its standard output. */
  firstLine(seconds = PATIENCE) {
    return this.#beforeItEnds(seconds, this.#firstLine);
  }

  /**
   * Listens to its standard error from now on.
   * @type {(wanted: RegExp, listener: (line: string) => void) => void}
   */
  onErrorLine(wanted, listener) {
    createInterface(this.#process.stderr).on("line", (line) => wanted.test(line) && listener(line));
  }

  /** @param {RegExp} wanted */
  errorLine(wanted) {
    const line = new Promise((resolve) => this.onErrorLine(wanted, resolve));
    return this.#beforeItEnds(PATIENCE, line);
  }

  /** Closes its input, and waits for it to exit with 0. */
  async succeed(seconds = PATIENCE) {
    this.#process.stdin.destroy();
    const how = await this.#within(seconds, this.#ending);
    if (how !== 0) throw this.#failure(`failed (${how})`);
  }

  async stop() {
    this.#process.kill(this.#options.stopWith);
    const timer = setTimeout(() => this.#process.kill("SIGKILL"), SECONDS_TO_STOP * 1000);
    await this.#ending;
    clearTimeout(timer);
  }

  /** @type {<T>(seconds: number, event: Promise<T>) => Promise<T>} */
  #beforeItEnds(seconds, event) {
    const ended = this.#ending.then((how) => Promise.reject(this.#failure(`ended (${how})`)));
    return this.#within(seconds, Promise.race([event, ended]));
  }

  /** @type {<T>(seconds: number, event: Promise<T>) => Promise<T>} */
  #within(seconds, event) {
    const { signal } = this.#options;
    return new Promise((resolve, reject) => {
      const abort = () => reject(this.#failure("was interrupted"));
      const timer = setTimeout(() => reject(this.#failure("took too long")), seconds * 1000);
      if (signal.aborted) abort();
      signal.addEventListener("abort", abort);
      event.then(resolve, reject).finally(() => {
        clearTimeout(timer);
        signal.removeEventListener("abort", abort);
      });
    });
  }

  /** @param {string} what */
  #failure(what) {
    return new Error(`${this.#name} ${what}\n${this.#errors}`.trim());
  }
}
