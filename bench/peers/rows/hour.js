import { statSync } from "node:fs";

import { WEBSOCKET } from "../harness/contenders.js";
import { roomsDatabase, Server } from "../harness/server.js";
import { number } from "../report/numbers.js";
import { median } from "../statistics.js";

const READINGS_SHOWN = 12;

/** @type {(settings: import("../settings.js").Settings) => import("../harness/rounds.js").Row} */
export function hour({ size, minutes }) {
  const work = { rooms: size(100), rate: size(1_000), seconds: 60 * minutes };

  /** @param {import("../harness/stage.js").Stage} stage */
  async function measure(stage) {
    const server = await Server.start(stage, WEBSOCKET);
    const load = server.startLoad(work);
    const start = performance.now();
    const memory = [];
    const log = [];
    console.log("| minute | memory, MiB | rooms.db-wal, MiB |\n| --- | --- | --- |");
    for (let second = 1; second <= work.seconds; second++) {
      await stage.sleep(Math.max(0, second - (performance.now() - start) / 1000));
      if (second < work.seconds) load.expectRunning();
      memory.push(server.kibibytes() / 1024);
      log.push(statSync(`${roomsDatabase(stage)}-wal`).size / 2 ** 20);
      if (second % (work.seconds / READINGS_SHOWN) === 0) {
        const cells = [second / 60, memory[second - 1], log[second - 1]].map(number);
        console.log(`| ${cells.join(" | ")} |`);
      }
    }
    console.log();
    const rate = JSON.parse(await load.firstLine()).moves_per_second;
    if (rate < 0.9 * work.rate) throw new Error(`It kept up ${rate} moves a second.`);
    const [memoryEarly, memoryLate] = peaksOfHalves(memory);
    const [logEarly, logLate] = peaksOfHalves(log);
    return { rate, memoryEarly, memoryLate, logEarly, logLate };
  }

  return {
    trials: [{ name: WEBSOCKET.name, once: true, measure }],

    lines: (figures) =>
      Object.entries({ memory: "memory", log: "write-ahead log" }).flatMap(([key, what]) => {
        const line = {
          work: `peak ${what} in ${minutes} min at ${number(work.rate)} moves a second`,
          unit: "MiB",
        };
        const early = figures(WEBSOCKET.name, `${key}Early`);
        const late = figures(WEBSOCKET.name, `${key}Late`);
        const target = { most: 1.1 * median(early), why: "1.1 × the first half" };
        return [
          { ...line, who: "Noughts, first half", values: early },
          { ...line, who: "Noughts, second half", values: late, target },
        ];
      }),
  };
}

/** @param {number[]} readings */
function peaksOfHalves(readings) {
  const halves = [readings.slice(0, readings.length / 2), readings.slice(readings.length / 2)];
  return halves.map((half) => half.reduce((peak, reading) => Math.max(peak, reading)));
}
