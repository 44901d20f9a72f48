import { BOARDGAME, BOARDGAME_POSTGRES, COLYSEUS, PLAY, WEBSOCKET } from "../harness/contenders.js";
import { Server } from "../harness/server.js";
import { number } from "../report/numbers.js";

const PEERS = [COLYSEUS, BOARDGAME, BOARDGAME_POSTGRES];
const MULTIPLEXED = `${PLAY.name}, multiplexed`;

/** @type {(settings: import("../settings.js").Settings) => import("../harness/rounds.js").Row} */
export function idle({ size }) {
  // The first crowd pays for what a server sets up only once.
  const [firstRooms, moreRooms] = [size(250), size(1_000)];

  /**
   * @param {import("../harness/stage.js").Stage} stage
   * @param {import("../harness/contenders.js").Contender} contender
   * @param {number} [connections] For each crowd.
   */
  async function measure(stage, contender, connections) {
    const server = await Server.start(stage, contender);
    const crowds = [];
    const sizes = [];
    for (const rooms of [firstRooms, moreRooms]) {
      crowds.push(await server.seatIdlePlayers({ rooms, connections }));
      await stage.sleep(0.5);
      sizes.push(server.kibibytes());
    }
    for (const crowd of crowds) crowd.expectRunning();
    return { kibibytes: (sizes[1] - sizes[0]) / (2 * moreRooms) };
  }

  return {
    trials: [
      ...[...PEERS, WEBSOCKET, PLAY].map((contender) => ({
        name: contender.name,
        once: contender.usesPostgres,
        measure: (/** @type {import("../harness/stage.js").Stage} */ stage) =>
          measure(stage, contender),
      })),
      // A thousand players to a connection, as in the row of watches.
      { name: MULTIPLEXED, measure: (stage) => measure(stage, PLAY, 2) },
    ],

    lines(figures) {
      const [few, many] = [firstRooms, firstRooms + moreRooms].map((rooms) => number(2 * rooms));
      /** @param {string} who */
      const line = (who) => ({
        work: `memory per idle player, from ${few} to ${many}`,
        who,
        values: figures(who, "kibibytes"),
        unit: "KiB",
      });
      const peers = PEERS.map(({ name }) => line(name));
      return [
        ...peers,
        { ...line(WEBSOCKET.name), target: { most: 12 } },
        line(PLAY.name),
        { ...line(MULTIPLEXED), target: { most: 6 } },
      ];
    },
  };
}
