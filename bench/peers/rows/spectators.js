import { COLYSEUS, WEBSOCKET } from "../harness/contenders.js";
import { playAfresh } from "../harness/server.js";
import { median } from "../statistics.js";
import { costLine } from "./cost.js";

/** @type {(settings: import("../settings.js").Settings) => import("../harness/rounds.js").Row} */
export function spectators({ size, seconds }) {
  const load = { rooms: 1, spectators: size(50), seconds };
  const work = `CPU per move, one room with ${load.spectators} spectators`;
  return {
    trials: [COLYSEUS, WEBSOCKET].map((contender) => ({
      name: contender.name,
      measure: (stage) => playAfresh(stage, contender, load),
    })),

    lines(figures) {
      const most = 1.4 * median(figures(COLYSEUS.name, "micros"));
      return [
        costLine(work, COLYSEUS.name, figures),
        costLine(work, WEBSOCKET.name, figures, { most, why: "1.4 × Colyseus" }),
      ];
    },
  };
}
