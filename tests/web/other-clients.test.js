// Clients that we did not write: `buf curl`, one generated from OpenAPI, and the examples' curl,
// Connect, grpcio and Godot.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { newPlayer, roomFound } from "./players.js";
import { ownAddress, ownFiles, ROOT, Server } from "./server.js";

const options = {
  cwd: ROOT,
  env: { ...process.env, PYTHONPATH: "clients/examples/python/gen", no_proxy: "*" },
  timeout: 120_000,
};
const run = (command, ...args) => promisify(execFile)(command, args, options);

const roomNamedIn = async (server, output) =>
  (await server.call("RoomService/GetRoom", { roomId: output.match(/http\S+/)[0] })).room;

for (const [protocol, ...flags] of [
  ["connect", "--schema", "proto"],
  ["grpcweb", "--schema", "proto"],
  ["connect", "--http2-prior-knowledge"],
  ["grpcweb", "--http2-prior-knowledge"],
  ["grpc", "--http2-prior-knowledge"],
]) {
  const how = flags.length > 1 ? "HTTP/1.1" : "HTTP/2, by reflection";
  test(`buf curl calls and watches over ${protocol} on ${how}`, async (t) => {
    const server = await Server.start(t);
    const { token } = await server.call("PlayerService/CreateGuest");
    const common = [
      "curl",
      "--protocol",
      protocol,
      ...flags,
      "-H",
      `authorization: Bearer ${token}`,
    ];
    const call = async (method, request) => {
      const url = `${server.url}/noughts.v1.${method}`;
      return JSON.parse((await run("buf", ...common, "-d", JSON.stringify(request), url)).stdout);
    };
    const roomId = (await call("MatchmakingService/StartSharedGame", {})).room.id;
    const { room } = await call("RoomService/CloseRoom", { roomId });
    const news = await call("RoomService/WatchRoom", { roomId, afterVersion: 0 });
    assert.deepEqual([news.room, news.events.length], [room, 4]);
    await assert.rejects(call("RoomService/Resign", { roomId }), ({ stderr }) => {
      const { code, details } = JSON.parse(stderr);
      assert.equal(code, "failed_precondition");
      return Buffer.from(details[0].value, "base64").includes("ROOM_CLOSED");
    });
  });
}

test("the curl example plays a whole game", async (t) => {
  const server = await Server.start(t);
  const { stdout } = await run("clients/examples/curl/play.sh", server.url);
  const { game, status } = await roomNamedIn(server, stdout);
  assert.match(game.result.reason, /LINE|BOARD_FULL/);
  assert.equal(status, "ROOM_STATUS_CLOSED");
  assert.ok(stdout.replaceAll("\n", "").startsWith(`${game.board}Winner: `), stdout);
});

test("the TypeScript example plays a whole game, through bad input and a crash", async (t) => {
  const server = await Server.start(t);
  const playing = run("node", "--import=tsx", "clients/examples/typescript/play.ts", server.url);
  let shown = "";
  playing.child.stdout.on("data", (text) => (shown += text));
  while (!shown.includes("Your square") && playing.child.exitCode === null) await pause(20);
  await server.kill();
  await server.revive();
  playing.child.stdin.end(["ten", ..."123456789"].join("\n"));

  const { stdout } = await playing;
  assert.match(stdout, /Choose a square on the board\.[^]*(wins|Cat's game)\.\n$/);
  assert.match((await roomNamedIn(server, stdout)).game.result.reason, /LINE|BOARD_FULL/);
});

test("the Python bot plays over gRPC, takes a rematch and outlasts a crash", async (t) => {
  const server = await Server.start(t);
  const { token } = await server.call("PlayerService/CreateGuest");
  const { id: roomId, url } = (await server.call("MatchmakingService/CreateInvite", {}, token))
    .room;
  const bot = run("python", "clients/examples/python/bot.py", url);
  t.after(() => bot.child.kill());
  const act = (method, more) => server.call(`RoomService/${method}`, { roomId, ...more }, token);
  const until = async (board) => {
    while ((await act("GetRoom")).room.game?.board !== board) {
      assert.equal(bot.child.exitCode ?? bot.child.signalCode, null, "the bot has stopped");
      await pause(20);
    }
  };

  for (const [board, square] of Object.entries({
    ".........": 6,
    "....O.X..": 7,
    "O...O.XX.": 8,
  })) {
    await until(board);
    await act("MakeMove", { move: { square } });
  }
  await server.kill();
  await server.revive();
  await act("OfferRematch");
  await until("....O....");
  await act("Resign");
  await act("CloseRoom");
  assert.equal((await bot).stdout, "Won 1, drew 0, lost 1.\n");
});

test("the Python opponent joins the roster, and what it cannot play is played for it", async (t) => {
  const address = `${ownAddress()}:19000`;
  const opponent = run("python", "clients/examples/python/opponent.py", address);
  t.after(() => opponent.child.kill() && opponent.catch(() => {}));
  await Promise.race([once(opponent.child.stdout, "data"), opponent]);
  const roster = join(mkdtempSync(join(tmpdir(), "noughts-")), "roster.toml");
  t.after(() => rmSync(join(roster, ".."), { recursive: true }));
  const example = readFileSync(join(ROOT, "clients/examples/python/roster.toml"), "utf8");
  writeFileSync(roster, example.replace("127.0.0.1:9000", address));

  const server = await Server.start(t, "--roster", roster);
  const { token } = await server.call("PlayerService/CreateGuest");
  const answers = async (rules, squares) => {
    const start = { opponentId: "longshanks", rules };
    let { room } = await server.call("MatchmakingService/StartComputerGame", start, token);
    for (const square of squares) {
      const move = { roomId: room.id, move: { square } };
      ({ room } = await server.call("RoomService/MakeMove", move, token));
      while (room.game.turn === "MARK_O") {
        await pause(20);
        ({ room } = await server.call("RoomService/GetRoom", { roomId: room.id }));
      }
    }
    return room.game.moves.filter((_, index) => index % 2).map((move) => move.square);
  };
  // Of equal squares it takes the first, as no built-in opponent would five times.
  const fiveInARow = { width: 15, height: 15, lineLength: 5 };
  assert.deepEqual(await answers(fiveInARow, [112, 113, 114, 224, 223]), [96, 111, 115, 126, 81]);
  assert.equal((await answers({ pieces: 3 }, [4])).length, 1);
});

test("the Godot example finds a stranger and plays a whole game, through a crash", async (t) => {
  const server = await Server.start(t);
  const env = { ...options.env, HOME: ownFiles(t, {}) };
  const flags = ["--path", "clients/examples/godot", `--server=${server.url}`];
  const godot = promisify(execFile)("godot3-server", flags, { ...options, env });
  t.after(() => godot.child.kill());
  const ben = await newPlayer(server);
  const { id } = await roomFound(ben.findMatch());
  let [game, hasCrashed] = [undefined, false];
  for await (const { room, myMarks } of ben.watchRoom(id)) {
    game = room?.game ?? game;
    if (game.result) break;
    if (!room || !myMarks.includes(game.turn)) continue;
    if ([2, 3].includes(game.moves?.length) && !hasCrashed) {
      hasCrashed = true;
      await server.kill();
      await server.revive();
    }
    await ben.makeMove(room, game.board.lastIndexOf("."));
  }
  assert.equal(game.result.reason, "END_REASON_LINE");
  const { stdout } = await godot;
  assert.ok(stdout.includes(`${game.board}\nWinner: ${game.result.winner}`), stdout);
});

test("/openapi.json is valid, and the client that is generated from it plays a game", async (t) => {
  const server = await Server.start(t);
  const text = await (await fetch(`${server.url}/openapi.json`)).text();
  const folder = ownFiles(t, { "openapi.json": text, "config.yaml": "post_hooks: []" });
  const inFolder = (command, ...args) =>
    promisify(execFile)(command, args, {
      ...options,
      cwd: folder,
      env: { ...options.env, PYTHONPATH: folder },
    });
  const generate =
    "generate --path openapi.json --config config.yaml --meta none --fail-on-warning";
  await Promise.all([
    inFolder("openapi-spec-validator", "openapi.json"),
    inFolder("openapi-python-client", ...generate.split(" ")),
  ]);
  const { stdout } = await inFolder("python", join(ROOT, "tests/web/openapi_game.py"), server.url);
  assert.match(stdout, /^INVALID_SQUARE\n/);
  assert.match((await roomNamedIn(server, stdout)).game.result.reason, /LINE|BOARD_FULL/);
  const { paths, components } = JSON.parse(text);
  assert.match(components.schemas.Move.properties.square.description, /counted row by row/);
  assert.equal(paths["/noughts.v1.RoomService/WatchRoom"], undefined);
});
