import { COLYSEUS, WEBSOCKET } from "../harness/contenders.js";
import { timeFlushes } from "../harness/flush.js";
import { playAfresh } from "../harness/server.js";
import { number } from "../report/numbers.js";
import { median, quantile } from "../statistics.js";

const FLUSH = "one disk flush (4 KiB)";

/** @type {(settings: import("../settings.js").Settings) => import("../harness/rounds.js").Row} */
export function latency({ size, seconds }) {
  const load = { rooms: size(100), rate: size(1_000), seconds };

  /** @type {(stage: import("../harness/stage.js").Stage, contender: typeof WEBSOCKET) => ReturnType<typeof playAfresh>} */
  async function playAtRate(stage, contender) {
    const result = await playAfresh(stage, contender, load);
    // A move waits for the one before, so a slow server would be timed under a lighter load.
    if (result.rate < 0.9 * load.rate) throw new Error(`It kept up ${result.rate} moves a second.`);
    return result;
  }

  return {
    trials: [
      { name: COLYSEUS.name, measure: (stage) => playAtRate(stage, COLYSEUS) },
      {
        name: WEBSOCKET.name,
        async measure(stage) {
          const result = await playAtRate(stage, WEBSOCKET);
          const flushes = timeFlushes(stage.folder, size(1_000));
          return { ...result, flushP50: median(flushes), flushP99: quantile(flushes, 0.99) };
        },
      },
    ],

    lines(figures) {
      const delivery = `delivery at ${number(load.rate)} moves a second`;
      const p50 = { work: `${delivery}, median`, unit: "ms" };
      const p99 = { work: `${delivery}, 99th percentile`, unit: "ms" };
      const flushP99 = figures(WEBSOCKET.name, "flushP99");
      const target = { most: median(flushP99) + 2, why: "a flush + 2 ms" };
      return [
        { ...p50, who: COLYSEUS.name, values: figures(COLYSEUS.name, "p50") },
        { ...p50, who: FLUSH, values: figures(WEBSOCKET.name, "flushP50") },
        { ...p50, who: WEBSOCKET.name, values: figures(WEBSOCKET.name, "p50") },
        { ...p99, who: COLYSEUS.name, values: figures(COLYSEUS.name, "p99") },
        { ...p99, who: FLUSH, values: flushP99 },
        { ...p99, who: WEBSOCKET.name, values: figures(WEBSOCKET.name, "p99"), target },
      ];
    },
  };
}
