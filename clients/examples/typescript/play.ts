// A frontend on the official Connect client: play Nino by typing squares. But for readline, the
// same code runs in a browser. Generate `gen` as buf.gen.yaml says, and then: npx tsx play.ts [SERVER]

import { createInterface } from "node:readline";
import { ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { Mark } from "./gen/noughts/v1/game_pb.js";
import { MatchmakingService } from "./gen/noughts/v1/matchmaking_service_pb.js";
import { PlayerService } from "./gen/noughts/v1/player_service_pb.js";
import { RoomService } from "./gen/noughts/v1/room_service_pb.js";
import { patiently } from "./patiently.js";

let token = "";
const signIn: Interceptor = (next) => (request) => {
  if (token) request.header.set("authorization", `Bearer ${token}`);
  return next(request);
};
const baseUrl = process.argv[2] ?? "http://127.0.0.1:8080";
const transport = createConnectTransport({ baseUrl, interceptors: [signIn] });
const rooms = createClient(RoomService, transport);

token = (await patiently(() => createClient(PlayerService, transport).createGuest({}))).token;
const start = { opponentId: "nino", requestId: crypto.randomUUID() };
const matchmaking = createClient(MatchmakingService, transport);
const { room: created } = await patiently(() => matchmaking.startComputerGame(start));
const roomId = created?.id;
console.log(`Others can watch at ${created?.url}`);
const lines = createInterface(process.stdin)[Symbol.asyncIterator]();

async function move(gameNumber: number, moveNumber: number): Promise<unknown> {
  for (;;) {
    console.log("Your square, from 1 to 9?");
    const { value, done } = await lines.next();
    if (done) return patiently(() => rooms.resign({ roomId, gameNumber }));
    const square = (parseInt(value) || 0) - 1;
    const request = { roomId, move: { square }, gameNumber, moveNumber };
    try {
      return await patiently(() => rooms.makeMove(request));
    } catch (error) {
      console.log(ConnectError.from(error).rawMessage); // A sentence that is fit to show.
    }
  }
}

// Each stream starts with the room as it is, so a broken one is simply opened again.
await patiently(async () => {
  for await (const { room, myMarks } of rooms.watchRoom({ roomId })) {
    const game = room?.game;
    if (!game) continue; // Presence, or a heartbeat.
    console.log(game.board.replace(/.../g, "\n$&"));
    if (game.result) {
      console.log(game.result.winner ? `${Mark[game.result.winner]} wins.` : "Cat's game.");
      return rooms.closeRoom({ roomId });
    }
    if (myMarks.includes(game.turn)) await move(game.number, game.moves.length + 1);
  }
});
process.exit();
