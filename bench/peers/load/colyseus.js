// Players of servers/colyseus.js, through the official SDK.

import { Client } from "@colyseus/sdk";

import { View } from "./view.js";

/** @type {import("./main.js").Seat} */
export async function seat(url, spectators) {
  const client = new Client(url);
  const first = await client.create("tic-tac-toe");
  const table = [visitor(first)];
  while (table.length < 2 + spectators) table.push(visitor(await client.joinById(first.roomId)));
  return table;
}

/**
 * @param {import("@colyseus/sdk").Room} room
 * @returns {import("./table.js").Visitor}
 */
function visitor(room) {
  const view = new View();
  room.reconnection.enabled = false;
  room.onStateChange((state) => view.show(state));
  room.onLeave((code) => {
    throw new Error(`Colyseus closed a connection, with code ${code}.`);
  });
  return {
    view,
    move: (square) => room.send("move", square),
    offerRematch: () => room.send("offerRematch"),
  };
}
