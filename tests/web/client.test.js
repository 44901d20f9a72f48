// The module that other frontends import, in Node: with the real server, and with one that misbehaves.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json, buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Client, newerRoom, timeLeft } from "../../clients/web/public/client/noughts.js";
import { eventually } from "./eventually.js";
import { aliasOf, newPlayer, roomFound } from "./players.js";
import { Server } from "./server.js";

/** Answers the first request with the first of `answers`, and so on. */
async function scriptedServer(test, ...answers) {
  const server = createServer((request, response) => answers.shift()(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function envelope(message) {
  const bytes = Buffer.from(`.....${JSON.stringify(message)}`).fill(0, 0, 5);
  bytes.writeUInt32BE(bytes.length - 5, 1);
  return bytes;
}

test("it exports only what other frontends may rely on", async () => {
  assert.deepEqual(Object.keys(await import("../../clients/web/public/client/noughts.js")), [
    "Client",
    "NoughtsError",
    "millisecondsIn",
    "newRequestId",
    "newerRoom",
    "timeLeft",
  ]);
});

test("asking about another token does not change who the client is", async (t) => {
  const server = await Server.start(t);
  const [ada, ben] = [await newPlayer(server, "Ada"), await newPlayer(server, "Ben")];
  assert.equal((await ada.getMe({ token: ben.token })).player.name, "Ben");
  assert.equal((await ada.getMe()).player.name, "Ada");
});

test("a base URL may end in a slash", async (t) => {
  const server = await Server.start(t);
  for (const url of [`${server.url}/`, `${server.url}//`, new URL(server.url)]) {
    const client = new Client(url);
    await client.createGuest();
    const { id } = await client.startSharedGame();
    for await (const { room } of client.watchRoom(id)) {
      assert.equal(room.id, id);
      break;
    }
  }
});

test("it clears a name, keeps the alias, and has a misspelt field refused", async (t) => {
  const server = await Server.start(t);
  const client = new Client(server.url);
  const { player } = await client.createGuest("Ada");
  assert.match(player.alias, /^\w+ \w+ \d+$/);
  assert.deepEqual(await client.clearName(), { id: player.id, alias: player.alias });
  assert.equal((await client.getServerInfo()).publicNames, "PUBLIC_NAMES_GENERATED");
  await assert.rejects(client.createInvite({ rules: { clocks: {} } }), {
    reason: "INVALID_REQUEST",
  });
});

test("only searches in one pool meet", async (t) => {
  const server = await Server.start(t);
  const [ada, ben, cy] = [
    await newPlayer(server),
    await newPlayer(server),
    await newPlayer(server),
  ];
  const [outside, inside] = [cy.findMatch(), ada.findMatch({ pool: "4b" })];
  await outside.next();
  await inside.next();
  const [room] = await Promise.all([inside, ben.findMatch({ pool: "4b" })].map(roomFound));
  await outside.return();
  assert.deepEqual([room.x.name, room.o.name], [await aliasOf(ada), await aliasOf(ben)]);
});

test("a damaged room is not asked for again", async (t) => {
  const details = [{ type: "google.rpc.ErrorInfo", debug: { reason: "ROOM_DAMAGED" } }];
  const refusal = JSON.stringify({ code: "data_loss", message: "It is damaged.", details });
  const url = await scriptedServer(t, (_, response) => response.writeHead(500).end(refusal));
  await assert.rejects(new Client(url).getRoom("A"), { reason: "ROOM_DAMAGED", isLasting: true });
});

test("a list goes on past a page that is short or empty", async (t) => {
  const pages = [
    { rooms: [{ id: "A" }], nextPageToken: "1" },
    { nextPageToken: "2" },
    { rooms: [{ id: "B" }] },
  ];
  const answers = pages.map((page) => (_, response) => response.end(JSON.stringify(page)));
  const client = new Client(await scriptedServer(t, ...answers));
  assert.deepEqual(await client.listRooms(), [{ id: "A" }, { id: "B" }]);
});

test("it plays a game, and gives refusals their reasons", async (t) => {
  const server = await Server.start(t);
  const client = new Client(server.url);
  await assert.rejects(client.createInvite(), { reason: "TOKEN_MISSING", isRefusal: true });
  await assert.rejects(client.watchRoom("nothing").next(), { reason: "ROOM_NOT_FOUND" });
  client.token = "1.from-another-server";
  await assert.rejects(client.getMe(), { reason: "TOKEN_INVALID" });
  await client.createGuest("Ada");
  const start = await client.startComputerGame({ opponentId: "easy" });
  let last;
  for await (const { room } of client.watchRoom(start.id)) {
    last = room ?? last;
    if (room?.game.result) await client.closeRoom(start.id);
    else if (room?.game.turn === "MARK_X")
      await client.makeMove(room, room.game.board.indexOf("."));
  }
  assert.equal(last.status, "ROOM_STATUS_CLOSED");
  assert.equal((await client.makeMove(start, 0)).version, last.version);
  await assert.rejects(client.makeMove(start, 8), { code: "aborted", reason: "STALE_REQUEST" });
});

test("it starts a game with rules, moves a piece, and asks the coach", async (t) => {
  const server = await Server.start(t);
  const client = new Client(server.url);
  await client.createGuest();
  let room = await client.startSharedGame({ rules: { pieces: 3 } });
  for (const square of [0, 1, 4, 2, 5, 3]) room = await client.makeMove(room, square);
  await assert.rejects(client.makeMove(room, 8), { reason: "ILLEGAL_MOVE" });

  const { rules, game } = room;
  const analysis = await client.analyze({ rules, board: game.board, turn: game.turn });
  const winning = { square: 8, fromSquare: 5 };
  assert.deepEqual([analysis.outcome, analysis.moves[0].move], ["OUTCOME_WIN", winning]);

  room = await client.makeMove(room, 6, 0);
  assert.equal(room.game.board, ".OOOXXX..");
  const last = (await client.reviewGame(rules, room.game)).at(-1);
  assert.ok(last.mistakes.includes("MISTAKE_MISSED_WIN"));
  assert.deepEqual(last.betterMove, winning);
  assert.deepEqual(await client.reviewGame(rules, {}), []);
});

test("a stream gives every event once across a restart", async (t) => {
  const server = await Server.start(t);
  const client = new Client(server.url);
  await client.createGuest();
  const start = await client.startSharedGame();
  const stream = client.watchRoom(start.id, { afterVersion: "0" });
  const { events } = (await stream.next()).value;
  await server.kill();
  const move = client.makeMove(start, 4);
  await server.revive();
  await move;
  const { version } = await client.closeRoom(start.id);
  for await (const message of stream) events.push(...(message.events ?? []));
  const expected = Array.from({ length: Number(version) }, (_, index) => String(index + 1));
  assert.deepEqual(
    events.map((event) => event.version),
    expected,
  );
});

test("a call is repeated unchanged after a hang, a broken connection and a proxy's error", async (t) => {
  const requests = [];
  const answers = [
    () => {},
    (response) => response.destroy(),
    (response) => response.writeHead(502).end("<h1>Bad Gateway</h1>"),
    (response) => response.end('{"room":{"id":"A"}}'),
  ].map((answer) => async (request, response) => {
    requests.push(await json(request));
    answer(response);
  });
  const told = [];
  const options = { longestTry: 2_000, onReconnecting: (is) => told.push(is) };
  const client = new Client(await scriptedServer(t, ...answers), options);
  assert.deepEqual(await client.createInvite(), { id: "A" });
  assert.match(requests[0].requestId, /^\w{32}$/);
  assert.deepEqual(requests, Array(4).fill(requests[0]));
  assert.deepEqual(told, [true, false]);
});

test("a call gives up when its patience runs out or its signal aborts", async (t) => {
  const leaving = new AbortController();
  const client = new Client(
    await scriptedServer(
      t,
      (_, response) => response.destroy(),
      () => leaving.abort(),
    ),
  );
  await assert.rejects(client.getRoom("A", { patience: 0 }), {
    code: "unavailable",
    isRefusal: false,
  });
  await assert.rejects(client.getRoom("A", { signal: leaving.signal }), { name: "AbortError" });
});

test("a silent stream is resumed, and a server that has gone back is believed", async (t) => {
  const requests = [];
  const sending =
    (...rooms) =>
    async (request, response) => {
      requests.push(JSON.parse((await buffer(request)).subarray(5)));
      response.writeHead(200, { "content-type": "application/connect+json" });
      for (const byte of Buffer.concat(rooms.map((room) => envelope({ room })))) {
        response.write(Buffer.of(byte));
        await nextTurn();
      }
    };
  const closed = { version: "11", status: "ROOM_STATUS_CLOSED", x: { name: "Zoë 🦊" } };
  const url = await scriptedServer(
    t,
    sending({ version: "10" }),
    sending({ version: "9" }, closed),
  );
  const rooms = [];
  for await (const news of new Client(url, { longestSilence: 2_000 }).watchRoom("A"))
    rooms.push(news);
  assert.deepEqual(rooms, [
    { room: { version: "10" } },
    { room: { version: "9" }, wentBack: true },
    { room: closed },
  ]);
  assert.deepEqual(requests, [
    { roomId: "A", brief: true },
    { roomId: "A", brief: true, afterVersion: "10" },
  ]);
  assert.equal(newerRoom(closed, { version: "2" }), closed);
});

test("a search is sent again with its id after a silence and a break, and ends with the room", async (t) => {
  const requests = [];
  const sending = (message, then) => async (request, response) => {
    requests.push(JSON.parse((await buffer(request)).subarray(5)));
    response.writeHead(200, { "content-type": "application/connect+json" });
    response.write(envelope(message), () => then?.(response));
  };
  const [searching, found] = [{ searching: {} }, { room: { id: "A" } }];
  const url = await scriptedServer(
    t,
    sending(searching),
    sending(searching, (response) => response.end()),
    sending(found),
  );
  const messages = [];
  for await (const news of new Client(url, { longestSilence: 2_000 }).findMatch({ rated: true }))
    messages.push(news);
  assert.deepEqual(messages, [searching, searching, found]);
  assert.match(requests[0].requestId, /^\w{32}$/);
  assert.deepEqual(requests, Array(3).fill({ rated: true, requestId: requests[0].requestId }));
});

test("it finds a match, talks of a draw, and reads the ratings", async (t) => {
  const server = await Server.start(t);
  const [ada, ben] = [new Client(server.url), new Client(server.url)];
  await Promise.all([ada.createGuest("Ada"), ben.createGuest()]);
  assert.deepEqual(await ada.leaderboard(), { entries: [] });

  const leaving = new AbortController();
  const cancelled = ada.findMatch({ rules: { pieces: 3 } }, { signal: leaving.signal });
  assert.ok((await cancelled.next()).value.searching);
  leaving.abort();
  assert.ok((await cancelled.next()).done);

  const search = ada.findMatch({ rated: true });
  await search.next();
  const [start] = await Promise.all([search, ben.findMatch({ rated: true })].map(roomFound));
  assert.equal((await ada.offerDraw(start)).game.drawOfferedBy, "MARK_X");
  assert.equal((await ben.declineDraw(start)).game.drawOfferedBy, undefined);
  const room = await ben.makeMove(await ada.makeMove(start, 4), 0);
  await assert.rejects(ada.offerDraw(start), { reason: "STALE_REQUEST" });
  assert.equal(await ada.ratingChanges(room.id), undefined);
  await ada.offerDraw(room);
  assert.equal((await ben.offerDraw(room)).game.result.reason, "END_REASON_AGREEMENT");

  await eventually(async () => (await ada.ratingChanges(room.id))?.o.oldRating, 1500);
  await ben.rename("Ben");
  const aliases = await Promise.all([ada, ben].map(aliasOf));
  const { entries, nextPageToken, myEntry } = await ben.leaderboard({ pageSize: 1 });
  const rest = await ben.leaderboard({ pageToken: nextPageToken });
  const names = [...entries, ...rest.entries].map(({ player }) => player.name);
  assert.deepEqual([names.sort(), myEntry.player.name], [aliases.toSorted(), aliases[1]]);
});

test("each offer is a new one, and the same request sent again is not", async (t) => {
  const server = await Server.start(t);
  const [ada, ben] = [await newPlayer(server), await newPlayer(server)];
  const room = await ben.acceptInvite((await ada.createInvite()).id);
  const call = t.mock.method(ben, "call");
  for (const [kind, standing] of [
    ["Draw", ({ game }) => [game.drawOfferedBy, game.drawOffers]],
    ["Rematch", (room) => [room.rematchOfferedBy, room.rematchOffers]],
  ]) {
    if (kind === "Rematch") await ada.resign(room);
    for (const o of [1, 2, 3]) {
      assert.deepEqual(standing(await ben[`offer${kind}`](room)), ["MARK_O", { o }]);
      await ada[`decline${kind}`](room);
      const again = await ben.call(...call.mock.calls.at(-1).arguments);
      assert.deepEqual(standing(again.room), [undefined, { o }]);
    }
    await assert.rejects(ben[`offer${kind}`](room), { reason: "TOO_MANY_OFFERS" });
  }
});

test("a timed move says how long ago its turn first came, and the same again in a retry", async (t) => {
  const timed = (id, moves) => ({
    id,
    game: { number: 1, clocks: {}, moves: Array(moves).fill({}) },
  });
  const [thinkTimes, room] = [[], timed("A", 2)];
  const replying = (reply) => (_, response) => response.end(JSON.stringify(reply));
  const moving = (answer) => async (request, response) => {
    thinkTimes.push((await json(request)).thinkTime);
    answer(request, response);
  };
  const crowd = Array.from({ length: 1_000 }, (_, index) => timed(`B${index}`, 0));
  const answers = [
    replying({ room }),
    replying({ room: timed("A", 1) }),
    replying({ room }),
    moving((_, response) => response.destroy()),
    moving(replying({})),
    moving(replying({})),
    replying({ rooms: crowd }),
    moving(replying({})),
  ];
  const client = new Client(await scriptedServer(t, ...answers));
  let now = 1_000;
  t.mock.method(performance, "now", () => now);
  for (let count = 0; count < 3; count++) {
    await client.getRoom("A");
    now += 500;
  }
  const move = client.makeMove(room, 4);
  now += 500;
  await move;
  // Neither a turn that it never received nor a room that was crowded out is guessed at.
  await client.makeMove(timed("A", 4), 4);
  await client.listRooms();
  await client.makeMove(room, 4);
  assert.deepEqual(thinkTimes, ["1.500s", "1.500s", undefined, undefined]);
});

test("a stream's time is believed over the server info's", async (t) => {
  const at = (hour) => ({ serverTime: `2030-01-01T${hour}:00:00Z` });
  const info = (_, response) => response.end(JSON.stringify(at(12)));
  const stream = (_, response) =>
    response.writeHead(200, { "content-type": "application/connect+json" }).write(envelope(at(10)));
  const client = new Client(await scriptedServer(t, info, stream, info));
  const hour = () => new Date(client.serverNow()).getUTCHours();
  await client.getServerInfo();
  assert.equal(hour(), 12);
  const inbox = client.watchInbox();
  await inbox.next();
  await inbox.return();
  await client.getServerInfo();
  assert.equal(hour(), 10);
});

test("it carries a player to another client, exports them and deletes them", async (t) => {
  const server = await Server.start(t);
  const [first, second] = [new Client(server.url), new Client(server.url, { token: "1.stale" })];
  const { player } = await first.createGuest("Ada");
  const room = await first.startSharedGame();
  await first.offerRematch(await first.resign(room));

  const { code, url } = await first.createDeviceCode({ linkBase: "https://example.com/play" });
  assert.equal(url, `https://example.com/play#device=${code}`);
  assert.deepEqual((await second.redeemDeviceCode(url)).player, player);
  await assert.rejects(second.redeemDeviceCode(code), { reason: "CODE_NOT_FOUND" });

  const { profile, rooms } = await second.exportMyData();
  assert.deepEqual(profile.player, player);
  assert.deepEqual(rooms, [
    { room: (await first.getRoom(room.id)).room, games: await first.listGames(room.id) },
  ]);

  await second.deleteMe();
  assert.equal(second.token, undefined);
  await assert.rejects(first.exportMyData(), { reason: "TOKEN_INVALID" });
});

test("an export that is cut short is not taken for a whole one", async (t) => {
  const url = await scriptedServer(t, (_, response) => {
    response.writeHead(200, { "content-type": "application/connect+json" });
    response.end(envelope({ profile: {} }));
  });
  await assert.rejects(new Client(url).exportMyData(), { code: "unavailable" });
});

test("time comes off the side to move only, and stops at nought", () => {
  const start = Date.parse("2030-01-01T00:00:00Z");
  const clocks = { xRemaining: "1.500s", oRemaining: "86400s" };
  const running = { ...clocks, turnStartTime: new Date(start).toISOString() };
  const left = (clocks, mark, passed) => timeLeft({ turn: "MARK_X", clocks }, mark, start + passed);
  assert.deepEqual(
    [-50, 400, 9_000].map((passed) => left(running, "MARK_X", passed)),
    [1_500, 1_100, 0],
  );
  assert.deepEqual(
    [left(running, "MARK_O", 400), left(clocks, "MARK_X", 400)],
    [86_400_000, 1_500],
  );
});
