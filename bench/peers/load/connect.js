// Players of Noughts, who make the calls that the web app makes.

import { randomUUID } from "node:crypto";

import { Connection } from "./connection.js";
import { View } from "./view.js";

/** @type {import("./main.js").Seat} */
export async function seat(url, spectators) {
  const guests = await Promise.all(Array.from({ length: 2 + spectators }, () => guest(url)));
  const [x, o] = guests;
  const { room } = await x.call("MatchmakingService/CreateInvite", { requestId: randomUUID() });
  await o.call("MatchmakingService/AcceptInvite", { roomId: room.id });
  return guests.map((connection) => visitor(connection, room.id));
}

/** @param {string} url */
async function guest(url) {
  const connection = new Connection(url);
  connection.token = (await connection.call("PlayerService/CreateGuest", {})).token;
  return connection;
}

/** @type {(connection: Connection, roomId: string) => import("./table.js").Visitor} */
function visitor(connection, roomId) {
  const view = new View();
  /** @type {import("../../../clients/web/public/client/noughts.js").Game} */
  let game;
  connection.follow("RoomService/WatchRoom", { roomId }, ({ room }) => {
    if (!room) return;
    ({ game } = room);
    const turn = ["MARK_X", "MARK_O"].indexOf(game.turn ?? "");
    view.show({ version: Number(room.version), board: game.board, turn });
  });

  /** @type {(method: string, fields?: object) => Promise<unknown>} */
  const command = (method, fields) =>
    connection.call(`RoomService/${method}`, { roomId, gameNumber: game.number, ...fields });
  return {
    view,
    move: (square) =>
      command("MakeMove", { move: { square }, moveNumber: (game.moves?.length ?? 0) + 1 }),
    offerRematch: () => command("OfferRematch"),
  };
}
