// Tic-tac-toe on boardgame.io, in memory or on the PostgreSQL at DATABASE_URL.
// Usage: node boardgame.js HOST PORT

import { ActivePlayers, INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Server } from "boardgame.io/dist/cjs/server.js";

import { move, newState, offerRematch } from "./rules.js";

/** @param {typeof move} command */
const asMove =
  (command) =>
  (/** @type {any} */ { G, playerID }, /** @type {number} */ square) =>
    command(G, Number(playerID), square) ? undefined : INVALID_MOVE;

// It never reaches `gameover`, which would end the match for good and so rule out a rematch.
const game = {
  name: "tic-tac-toe",
  setup: newState,
  moves: { move: asMove(move), offerRematch: asMove(offerRematch) },
  // The rules keep the turn, which saves the framework an event and a log entry for each move.
  turn: { activePlayers: ActivePlayers.ALL },
  // Or each state would carry copies of earlier ones.
  disableUndo: true,
};

/** @param {string} url */
async function postgres(url) {
  const { PostgresStore } = await import("bgio-postgres");
  return new PostgresStore(url, { logging: false });
}

const [host, port] = process.argv.slice(2);
const { DATABASE_URL } = process.env;
const db = DATABASE_URL ? await postgres(DATABASE_URL) : undefined;
// Its types want a number, but it hands `port` to `listen` as it is.
const address = /** @type {any} */ ({ host, port: Number(port) });
await Server({ games: [game], db, origins: false }).run({ port: address });
console.log(`listening on http://${host}:${port}`);
