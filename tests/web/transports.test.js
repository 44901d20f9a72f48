// The client module on each kind of network: one that passes WebSockets, one that blocks them, and
// one that also holds streams back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WebSocket } from "ws";
import { Client } from "../../clients/web/public/client/noughts.js";
import { eventually } from "./eventually.js";
import { roomFound } from "./players.js";
import { Server } from "./server.js";

const { fetch } = globalThis;

/** Gives the sockets that are opened and the methods that are posted, as the test goes on. */
function useNetwork(test, network = {}) {
  const [sockets, posted] = [[], []];
  globalThis.WebSocket = class extends WebSocket {
    constructor(url) {
      super(network.blocksSockets ? `${url}-blocked` : url);
      sockets.push(this);
    }
  };
  test.mock.method(globalThis, "fetch", async (url, options) => {
    posted.push(url.split("/").at(-1));
    const response = await fetch(url, options);
    return network.buffers ? new Response(await response.arrayBuffer(), response) : response;
  });
  return { sockets, posted };
}

async function player(server, options) {
  const client = new Client(server.url, options);
  await client.createGuest();
  return client;
}

async function nextRoom(news) {
  for (;;) {
    const { room } = (await news.next()).value;
    if (room) return room;
  }
}

for (const [name, network, used] of [
  ["a WebSocket", {}, []],
  ["streams", { blocksSockets: true }, ["FindMatch", "MakeMove", "WatchInbox", "WatchRoom"]],
  [
    "polls",
    { blocksSockets: true, buffers: true },
    ["FindMatch", "ListRooms", "MakeMove", "WaitRoom", "WatchRoom"],
  ],
]) {
  test(`by ${name}, strangers meet, and each move's news makes the stored room`, async (t) => {
    const server = await Server.start(t);
    const { sockets, posted } = useNetwork(t, network);
    const pair = [
      await player(server, { longestTry: 2_000 }),
      await player(server, { longestTry: 2_000 }),
    ];
    const rules = { pieces: 3, clock: { initial: "600s", increment: "5s" } };
    const [x, o] = pair;
    const search = x.findMatch({ rules });
    assert.ok((await search.next()).value.searching);
    const [start] = await Promise.all([search, o.findMatch({ rules })].map(roomFound));

    const leaving = new AbortController();
    t.after(() => leaving.abort());
    const inbox = x.watchInbox(leaving);
    assert.equal((await inbox.next()).value[0].id, start.id);
    const watches = [x, o].map((client) => client.watchRoom(start.id, leaving));
    let [room] = await Promise.all(watches.map(nextRoom));
    const moves = [[0], [1], [2], [4], [7], [3], [5, 0], [0, 1]];
    for (const [index, move] of moves.entries()) {
      if (index === 3) {
        room = await o.offerDraw(room);
        await Promise.all(watches.map(nextRoom));
      }
      room = await [x, o][index % 2].makeMove(room, ...move);
      for (const watch of watches) {
        const shown = await nextRoom(watch);
        assert.deepEqual(shown, room);
        shown.game.board = "changed by its reader";
      }
    }
    await assert.rejects(o.makeMove(room, 8, 0), {
      code: "failed_precondition",
      reason: "NOT_YOUR_TURN",
    });
    await assert.rejects(x.watchRoom("nothing").next(), { reason: "ROOM_NOT_FOUND" });

    const streaming = /FindMatch|ListRooms|MakeMove|WaitRoom|Watch./;
    assert.deepEqual([...new Set(posted)].filter((it) => streaming.test(it)).sort(), used);
    const open = () => sockets.filter((it) => it.readyState === WebSocket.OPEN).length;
    assert.equal(open(), network.blocksSockets ? 0 : 2);
    leaving.abort();
    await eventually(open, 0);
  });
}

test("a socket follows a change of player and language, and outlasts a restart", async (t) => {
  const server = await Server.start(t);
  const { posted } = useNetwork(t);
  const client = await player(server);
  const start = await client.startSharedGame();
  const watch = client.watchRoom(start.id);
  t.after(() => watch.return());
  await watch.next();

  const { token } = client;
  Object.assign(client, { token: (await player(server)).token, language: "es" });
  const refusal = await client.makeMove(start, 4).catch((error) => error);
  const overHttp = await new Client(server.url, client).makeMove(start, 4).catch((error) => error);
  assert.deepEqual([refusal.reason, refusal], ["NOT_SEATED", overHttp]);

  client.token = token;
  await server.kill();
  await server.revive();
  const moved = await client.makeMove(start, 4);
  assert.deepEqual(await nextRoom(watch), moved);
  assert.ok(!posted.includes("WatchRoom"));
});

test("a socket that has gone silent is given up, and its move is made once", async (t) => {
  const server = await Server.start(t);
  const { sockets } = useNetwork(t);
  const client = await player(server, { longestTry: 1_000 });
  const start = await client.startSharedGame();
  const watch = client.watchRoom(start.id);
  t.after(() => watch.return());
  await watch.next();
  sockets[0].onmessage = null;
  const moved = await client.makeMove(start, 4);
  assert.deepEqual([moved.game.moves.length, await nextRoom(watch), sockets.length], [1, moved, 2]);
});

test("streams move back to a better way once the network lets them", async (t) => {
  const server = await Server.start(t);
  const network = { blocksSockets: true, buffers: true };
  const { sockets, posted } = useNetwork(t, network);
  const client = await player(server, { longestTry: 1_000 });
  const start = await client.startSharedGame();
  const [leaving, boards] = [new AbortController(), []];
  t.after(() => leaving.abort());
  (async () => {
    for await (const { room } of client.watchRoom(start.id, leaving)) boards.push(room?.game.board);
  })();
  await eventually(() => boards[0], ".........");
  assert.ok(posted.includes("WaitRoom"));

  network.buffers = false;
  await eventually(() => posted.filter((it) => it === "WatchRoom").length, 2);
  network.blocksSockets = false;
  await eventually(
    () => sockets.at(-1).readyState === WebSocket.OPEN && !sockets.at(-2).url.endsWith("blocked"),
    true,
  );
  await client.makeMove(start, 4);
  await eventually(() => boards.includes("....X...."), true);
  assert.equal(posted.filter((it) => it === "WatchRoom").length, 2);
});
