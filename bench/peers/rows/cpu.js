import {
  BOARDGAME,
  BOARDGAME_POSTGRES,
  COLYSEUS,
  CONNECT,
  PLAY,
  PLAY_POSTGRES,
  UNARY,
  WEBSOCKET,
  WEBSOCKET_JSON,
  WORKERD,
} from "../harness/contenders.js";
import { playAfresh } from "../harness/server.js";
import { number } from "../report/numbers.js";
import { median } from "../statistics.js";
import { costLine } from "./cost.js";

const CONTENDERS = [
  COLYSEUS,
  WEBSOCKET,
  WEBSOCKET_JSON,
  WORKERD,
  BOARDGAME,
  PLAY,
  UNARY,
  CONNECT,
  BOARDGAME_POSTGRES,
  PLAY_POSTGRES,
];

/** @type {(settings: import("../settings.js").Settings) => import("../harness/rounds.js").Row} */
export function cpu({ size, seconds }) {
  const rooms = size(100);
  const work = `CPU per move, ${number(rooms)} busy rooms`;
  return {
    trials: CONTENDERS.map((contender) => ({
      name: contender.name,
      measure: (stage) => playAfresh(stage, contender, { rooms, seconds }),
    })),

    lines(figures) {
      const colyseus = median(figures(COLYSEUS.name, "micros"));
      const boardgame = median(figures(BOARDGAME_POSTGRES.name, "micros"));
      const targets = new Map([
        [WEBSOCKET, { most: colyseus, why: "Colyseus" }],
        [WEBSOCKET_JSON, { most: 1.25 * colyseus, why: "1.25 × Colyseus" }],
        [PLAY_POSTGRES, { most: boardgame / 30, why: "boardgame.io on PostgreSQL ÷ 30" }],
      ]);
      return CONTENDERS.map((each) => costLine(work, each.name, figures, targets.get(each)));
    },

    chart(figures) {
      /** @param {boolean} usesPostgres */
      const bars = (usesPostgres) =>
        CONTENDERS.filter((each) => Boolean(each.usesPostgres) === usesPostgres)
          .map(({ name, isPeer }) => ({ name, isPeer, values: figures(name, "micros") }))
          .filter(({ values }) => values.length > 0);
      return {
        title: work,
        unit: "µs",
        panels: [
          { title: "One process", bars: bars(false) },
          { title: "With PostgreSQL, its CPU included (on another scale)", bars: bars(true) },
        ],
      };
    },
  };
}
