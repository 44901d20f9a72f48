// What a player sees at the server's limits.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:http2";
import { test } from "node:test";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const STREAMS_OF_A_PLAYER = 600;

/** Takes all of a player's streams, on one connection. */
async function takeEveryStream(server, token) {
  const connection = connect(server.url).on("error", () => {});
  const headers = {
    ":method": "POST",
    ":path": "/noughts.v1.RoomService/WatchInbox",
    "content-type": "application/grpc",
    authorization: `Bearer ${token}`,
  };
  const open = () => once(connection.request(headers).end(Buffer.alloc(5)).resume(), "response");
  await Promise.all(Array.from({ length: STREAMS_OF_A_PLAYER }, open));
  return connection;
}

test("a refused press says when to try again", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t);
  await ada.invite(server.url);
  const script = new Client(server.url, await ada.storedPlayer());
  await eventually(() => script.exportMyData().catch(({ reason }) => reason), "RATE_LIMITED");
  await ada.open(`${server.url}/#/player`);
  await ada.press("Download my data");
  await ada.sees(/too many exports from you\. Try again in \d+ seconds\./, ".problem");
  assert.equal(ada.timesCalled("ExportMyData"), 1);
});

test("a room with no stream to spare says how long it waits, and then catches up", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const room = await host.invite();
  const ben = await Visitor.arrive(t);
  await ben.open(`${server.url}/healthz`);
  const { player, token } = await server.call("PlayerService/CreateGuest");
  await server.call("MatchmakingService/AcceptInvite", { roomId: room.id }, token);
  await ben.storePlayer({ player, token });
  const hoard = await takeEveryStream(server, token);

  const began = performance.now();
  await ben.open(room.url);
  await ben.sees(/The server asks for a pause\. Trying again within \ds…/, "#connection");
  await inspect(ben, "asked-to-wait");
  await host.play(room.id, 4);
  hoard.destroy();
  await ben.seesBoard("....X....");
  await eventually(() => ben.text("#connection"), "");
  const tries = ben.timesCalled("WatchRoom");
  assert.ok(tries <= 1 + (performance.now() - began) / 5_000, `${tries} tries`);
});
