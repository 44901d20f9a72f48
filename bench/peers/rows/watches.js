import { PLAY } from "../harness/contenders.js";
import { Server } from "../harness/server.js";
import { number } from "../report/numbers.js";

/** @type {(settings: import("../settings.js").Settings) => import("../harness/rounds.js").Row} */
export function watches({ size }) {
  const crowd = { rooms: size(50_000), connections: size(100) };
  // Two heartbeats for each watch.
  const seconds = size(24);

  /** @param {import("../harness/stage.js").Stage} stage */
  async function measure(stage) {
    const server = await Server.start(stage, PLAY);
    const load = await server.seatIdlePlayers(crowd);
    // The notifier looks at each room ten seconds after its game starts, which is part of seating.
    await stage.sleep(size(11));
    const before = server.cpuSeconds();
    await stage.sleep(seconds);
    const percent = (100 * (server.cpuSeconds() - before)) / seconds;
    load.expectRunning();
    return { mebibytes: server.kibibytes() / 1024, percent };
  }

  return {
    trials: [{ name: PLAY.name, once: true, measure }],

    lines(figures) {
      const work = `${number(2 * crowd.rooms)} idle watches over ${crowd.connections} connections`;
      return [
        {
          work: `${work}, memory`,
          who: PLAY.name,
          values: figures(PLAY.name, "mebibytes"),
          unit: "MiB",
          target: { most: 1024 },
        },
        {
          work: `${work}, share of a core`,
          who: PLAY.name,
          values: figures(PLAY.name, "percent"),
          unit: "%",
          target: { most: 15 },
        },
      ];
    },
  };
}
