// Tic-tac-toe on Colyseus, in memory. Usage: node colyseus.js HOST PORT

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { move, newState, offerRematch } from "./rules.js";

const AN_HOUR = 3_600_000;

const State = schema(
  {
    version: t.uint32(),
    board: t.string(),
    turn: t.int8(),
    first: t.int8(),
    offeredBy: t.int8(),
    xWins: t.uint32(),
    oWins: t.uint32(),
    draws: t.uint32(),
  },
  "State",
);

class TicTacToe extends Room {
  state = new State(newState());
  /** @type {string[]} The first two to come play, and the rest watch. */
  #seats = [];

  onCreate() {
    // The default timer would hold each move back for up to 50 ms, and wake idle rooms.
    this.patchRate = AN_HOUR;
    for (const [name, command] of Object.entries({ move, offerRematch })) {
      this.onMessage(name, (client, square) => {
        const seat = this.#seats.indexOf(client.sessionId);
        if (command(this.state, seat, square)) this.broadcastPatch();
      });
    }
  }

  /** @param {import("@colyseus/core").Client} client */
  onJoin({ sessionId }) {
    if (this.#seats.length < 2) this.#seats.push(sessionId);
  }
}

const [host, port] = process.argv.slice(2);
const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("tic-tac-toe", TicTacToe);
await server.listen(Number(port), host);
console.log(`listening on http://${host}:${port}`);
