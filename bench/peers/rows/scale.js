import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { WEBSOCKET } from "../harness/contenders.js";
import { playAfresh, roomsDatabase, Server } from "../harness/server.js";
import { number } from "../report/numbers.js";
import { median } from "../statistics.js";
import { costLine } from "./cost.js";

const FILL = fileURLToPath(new URL("../harness/fill.py", import.meta.url));
/** Ten moves each: a game and the start of a rematch, so that every table has rows. */
const ORIGINALS = { rooms: 20, rate: 200, seconds: 1 };

/** @type {(settings: import("../settings.js").Settings) => import("../harness/rounds.js").Row} */
export function scale({ size, seconds }) {
  const [stored, few, many] = [size(1_000_000), size(100), size(1_000)];
  const empty = `Noughts, no rooms stored and ${number(few)} busy`;
  const full = `Noughts, ${number(stored)} stored and ${number(many)} busy`;

  /** @param {import("../harness/stage.js").Stage} stage */
  async function measureFull(stage) {
    const server = await Server.start(stage, WEBSOCKET);
    await server.play(ORIGINALS);
    await server.stop();
    const database = roomsDatabase(stage);
    await stage.start(["python3", FILL, database, String(stored)]).succeed();
    const mebibytes = statSync(database).size / 2 ** 20;
    return { ...(await playAfresh(stage, WEBSOCKET, { rooms: many, seconds })), mebibytes };
  }

  return {
    // The fill is slow, so it comes first, and the two loads are close in time.
    trials: [
      { name: full, once: true, measure: measureFull },
      {
        name: empty,
        once: true,
        measure: (stage) => playAfresh(stage, WEBSOCKET, { rooms: few, seconds }),
      },
    ],

    lines(figures) {
      const cost = "CPU per move, at scale";
      const most = 1.3 * median(figures(empty, "micros"));
      const ready = { work: "from start to ready", unit: "s" };
      return [
        costLine(cost, empty, figures),
        costLine(cost, full, figures, { most, why: "1.3 × the empty store" }),
        { ...ready, who: empty, values: figures(empty, "ready") },
        { ...ready, who: full, values: figures(full, "ready"), target: { most: 1 } },
      ];
    },
  };
}
