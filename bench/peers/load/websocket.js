// Players of Noughts over its WebSocket, in JSON, with brief replies and news.

import { openSocket } from "./json-socket.js";
import { View } from "./view.js";

/** @type {import("./main.js").Seat} */
export async function seat(url, spectators) {
  /** @type {(method: string, request?: object, token?: string) => Promise<any>} */
  async function call(method, request = {}, token = undefined) {
    const headers = {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const options = { method: "POST", headers, body: JSON.stringify(request) };
    return (await fetch(`${url}/noughts.v1.${method}`, options)).json();
  }
  const guest = async () => (await call("PlayerService/CreateGuest")).token;
  const tokens = await Promise.all(Array.from({ length: 2 + spectators }, guest));
  const { room } = await call("MatchmakingService/CreateInvite", {}, tokens[0]);
  await call("MatchmakingService/AcceptInvite", { roomId: room.id }, tokens[1]);
  return Promise.all(tokens.map((token) => visitor(url, token, room.id)));
}

/** @type {(url: string, token: string, roomId: string) => Promise<import("./table.js").Visitor>} */
async function visitor(url, token, roomId) {
  const view = new View();
  let [gameNumber, moves, board] = [0, 0, ""];
  /** @param {{ watchRoom?: any }} message */
  function onNews({ watchRoom: { room, change, events } = {} }) {
    if (room) {
      [gameNumber, moves, board] = [
        room.game.number,
        room.game.moves?.length ?? 0,
        room.game.board,
      ];
    } else if (change) {
      moves += events.length;
      for (const { square, symbol } of change.squares) {
        board = board.slice(0, square) + symbol + board.slice(square + 1);
      }
    } else return;
    const turn = ["MARK_X", "MARK_O"].indexOf((room?.game ?? change).turn);
    view.show({ version: Number((room ?? events.at(-1)).version), board, turn });
  }
  const send = await openSocket(`${url}/ws`, onNews);
  await send({ authenticate: { token } });
  onNews(await send({ watchRoom: { roomId, brief: true } }));
  return {
    view,
    move: (square) =>
      send({
        brief: true,
        makeMove: { roomId, gameNumber, moveNumber: moves + 1, move: { square } },
      }),
    offerRematch: () => send({ brief: true, offerRematch: { roomId, gameNumber } }),
  };
}
