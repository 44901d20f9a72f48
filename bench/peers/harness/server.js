import { join } from "node:path";

import { PATIENCE } from "./child.js";
import { startPostgres } from "./postgres.js";
import { cpuSeconds, residentKibibytes } from "./usage.js";

/**
 * @typedef {object} Work The flags of `noughts bench`.
 * @property {number} rooms
 * @property {number} seconds
 * @property {number} [rate]
 * @property {number} [spectators]
 * @property {number} [connections]
 */

/** @typedef {{ moves: number, moves_per_second: number, p50_ms: number, p99_ms: number }} Report */
/** @typedef {import("./stage.js").Stage} Stage */
/** @typedef {import("./contenders.js").Contender} Contender */
/** @typedef {import("./child.js").Child} Child */

/** Noughts's database of rooms, where it is by default. */
export const roomsDatabase = (/** @type {Stage} */ stage) =>
  join(stage.folder, "noughts-data", "rooms.db");

/** A contender that is running, with its database if it has one. */
export class Server {
  #stage;
  #contender;
  #url;
  #children;
  /** From starting the process until its ready line. */
  readySeconds = NaN;

  /** @type {(stage: Stage, contender: Contender) => Promise<Server>} */
  static async start(stage, contender) {
    const postgres = contender.usesPostgres ? await startPostgres(stage) : undefined;
    const { command, env } = contender.server(stage.host, postgres?.url);
    const start = performance.now();
    const child = stage.start(command, { env });
    const line = await child.firstLine();
    const url = line.match(/^listening on (\S+)$/)?.[1];
    if (!url) throw new Error(`Expected the ready line, and got: ${line}`);
    const server = new Server(stage, contender, url, postgres ? [child, postgres.child] : [child]);
    server.readySeconds = (performance.now() - start) / 1000;
    return server;
  }

  /**
   * @param {Stage} stage
   * @param {Contender} contender
   * @param {string} url
   * @param {Child[]} children The server first.
   */
  constructor(stage, contender, url, children) {
    this.#stage = stage;
    this.#contender = contender;
    this.#url = url;
    this.#children = children;
  }

  /** With its database's. */
  cpuSeconds() {
    return cpuSeconds(this.#children.map(({ pid }) => pid));
  }

  /** Without its database's, which holds no player's connection. */
  kibibytes() {
    return residentKibibytes(this.#children[0].pid);
  }

  /**
   * Plays at full speed, so that Node has compiled the code that the measured load will run.
   * @param {Work} work
   */
  async warmUp(work) {
    const seconds = Math.min(work.seconds, this.#contender.isPeer ? 3 : 1);
    await this.play({ ...work, seconds, rate: undefined });
  }

  /** @param {Work} work */
  async play(work) {
    const pids = this.#children.map(({ pid }) => pid);
    let before = NaN;
    const load = this.startLoad(work);
    // A slow server makes few moves, so its seating would weigh more on each of them.
    load.onErrorLine(/^seated/, () => (before = cpuSeconds(pids)));
    /** @type {Report} */
    const report = JSON.parse(await load.firstLine(work.seconds + PATIENCE));
    const spent = (await this.#cpuSecondsAtRest()) - before;
    await load.succeed();
    if (!(report.moves > 0)) throw new Error("No move was made.");
    return {
      micros: (spent * 1e6) / report.moves,
      rate: report.moves_per_second,
      p50: report.p50_ms,
      p99: report.p99_ms,
    };
  }

  /**
   * Returns once they all watch their rooms. They stay until the trial ends.
   * @param {Omit<Work, "seconds">} crowd
   */
  async seatIdlePlayers(crowd) {
    const load = this.startLoad({ ...crowd, seconds: 3 * PATIENCE }, "--idle");
    await load.firstLine();
    return load;
  }

  /** @type {(work: Work, ...more: string[]) => Child} */
  startLoad(work, ...more) {
    const flags = Object.entries({ url: this.#url, ...work }).flatMap(([name, value]) =>
      value === undefined ? [] : [`--${name}`, String(value)],
    );
    const command = [...this.#contender.load, ...flags, ...more];
    return this.#stage.start(command, { env: { NODE_ENV: "production" } });
  }

  async stop() {
    for (const child of this.#children) await child.stop();
  }

  /** boardgame.io shows a move before it stores it, so its work goes on after the last is seen. */
  async #cpuSecondsAtRest() {
    let now = this.cpuSeconds();
    for (let looks = 0, before = -Infinity; looks < 30 && now - before > 0.015; looks++) {
      await this.#stage.sleep(0.1);
      [before, now] = [now, this.cpuSeconds()];
    }
    return now;
  }
}

/**
 * Measures one load on a fresh server.
 * @param {Stage} stage
 * @param {Contender} contender
 * @param {Work} work
 */
export async function playAfresh(stage, contender, work) {
  const server = await Server.start(stage, contender);
  await server.warmUp(work);
  return { ...(await server.play(work)), ready: server.readySeconds };
}
