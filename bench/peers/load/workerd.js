// Players of servers/durable-object.js.

import { randomUUID } from "node:crypto";

import { openSocket } from "./json-socket.js";
import { View } from "./view.js";

/** @type {import("./main.js").Seat} */
export function seat(url, spectators) {
  const room = `${url}/${randomUUID()}`;
  return Promise.all(
    Array.from({ length: 2 + spectators }, async (_, seat) => {
      const view = new View();
      const send = await openSocket(`${room}?seat=${seat}`, (state) => view.show(state));
      // As with Colyseus, a command has no reply but the news.
      return {
        view,
        move: (/** @type {number} */ square) => void send({ square }),
        offerRematch: () => void send({}),
      };
    }),
  );
}
