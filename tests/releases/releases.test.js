// This build keeps the promises of every release: their data opens whole and plays on, and their
// commands and routes are there. scripts/test checks their protos, and `frontends` their client crate.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createFileRegistry, fromBinary, fromJson, toJson } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { eventually } from "../web/eventually.js";
import { API_KEY, KEY_FLAGS } from "../web/players.js";
import { findProgram } from "../web/programs.js";
import { Server } from "../web/server.js";
import { commandLines } from "./commands.js";
import { DATABASES } from "./databases.js";
import { BACKEND, isOver, isTurnOfX, mover, Players } from "./players.js";
import { Receiver } from "./receiver.js";
import { until } from "./waiting.js";

const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));
const ROUTES = ["/", "/healthz", "/readyz", "/client/noughts.js", "/art/pip.svg"];
/** How long the server seems to have been down: less than a device code lasts. */
const DOWNTIME_SECONDS = 120;
/** Longer than a room stays open. */
const LONG_DOWNTIME_SECONDS = 9 * 24 * 3600;
/** These are about the call, not the data. */
const PASSING = ["serverTime", "presence"];

const linesOf = (path) => readFileSync(path, "utf8").trimEnd().split("\n");

assert.ok(RELEASES.length > 0);
for (const version of RELEASES) {
  const release = join(import.meta.dirname, version);

  test(`every command, flag and variable of ${version} is there`, () => {
    const present = new Set(commandLines());
    assert.deepEqual(
      linesOf(join(release, "commands.txt")).filter((it) => !present.has(it)),
      [],
    );
  });

  for (const [name, Database] of Object.entries(DATABASES)) {
    const folder = join(release, name);
    const facts = JSON.parse(readFileSync(join(folder, "facts.json")));
    const reads = linesOf(join(folder, "reads.jsonl")).map((line) => JSON.parse(line));
    const watches = reads.filter(({ method }) => method === "RoomService/WatchRoom");
    const rooms = watches.map(({ replies }) => replies[0].room);

    test(`the stop for an upgrade of the ${name} data of ${version} is given back`, async (t) => {
      const server = new Server();
      t.after(() => server.dispose());
      const database = await Database.start(t, server);
      await database.restore(folder);
      server.flags = [...database.flags, ...KEY_FLAGS, "--outage-after=2s"];
      await reviveLater(t, server, new Date(facts.time), LONG_DOWNTIME_SECONDS);
      const players = new Players(server, facts.tokens);

      const open = rooms.filter(({ id, closeTime }) => !closeTime && id !== facts.owedMoveRoomId);
      assert.ok(open.some(({ game }) => game?.clocks?.turnStartTime));
      for (const before of open) {
        const room = await players.command(BACKEND, "GetRoom", before);
        assert.deepEqual([room.status, room.game?.result], [before.status, before.game?.result]);
        const given = (new Date(room.expireTime) - new Date(before.expireTime)) / 1000;
        assert.ok(Math.abs(given - LONG_DOWNTIME_SECONDS) < 600, `${room.id}: ${given}`);
        assert.ok(room.lastEvent.timeGivenBack, room.id);
      }
    });

    test(`the ${name} data of ${version} opens whole, and play goes on`, async (t) => {
      const receiver = await Receiver.start(t, facts.origin, 200);
      const server = new Server();
      t.after(() => server.dispose());
      const database = await Database.start(t, server);
      await database.restore(folder);
      server.flags = [...database.flags, ...receiver.flags, `--public-url=${facts.publicUrl}`];
      // 0.1.0's leaderboards showed the typed names.
      server.flags.push(`--public-names=${facts.publicNames ?? "typed"}`, ...KEY_FLAGS);
      if (facts.owedPostId) server.flags.push("--webhook-results=on");
      await reviveLater(t, server, new Date(facts.time), DOWNTIME_SECONDS);
      const players = new Players(server, facts.tokens);

      await assertOwedWorkIsDone(players, receiver, facts);
      const seenBy = viewOf(release);
      for (const { replies, ...read } of reads) {
        // A later kind of message in a stream is empty to such a program.
        const seen = (messages) =>
          messages.map((it) => seenBy(read.method, it)).filter((it) => Object.keys(it).length > 0);
        assert.deepEqual(seen(await players.read(read)), seen(replies), JSON.stringify(read));
      }
      await assertGamesAreInHistories(server, rooms);
      // The feed has no game of 0.1.0's, and none a second time.
      const feed = { afterCursor: facts.feedCursor };
      assert.equal(
        (await players.call(BACKEND, "ResultService/ListResults", feed)).results,
        undefined,
      );
      for (const { token, method, reason } of facts.refusals ?? []) {
        await assert.rejects(server.call(method, {}, token), new RegExp(reason));
      }
      await assertPlayersGoOn(players, facts);
      for (const room of rooms) await assertRoomGoesOn(players, room);
      const [[playerId, token]] = Object.entries(facts.tokens);
      await server.call("ModerationService/RevokeTokens", { playerId }, API_KEY);
      await assert.rejects(server.call("PlayerService/GetMe", {}, token), /TOKEN_INVALID/);
      for (const route of [...ROUTES, `/r/${rooms[0].id}`]) {
        assert.equal((await fetch(server.url + route)).status, 200, route);
      }
    });
  }
}

/** Starts the server with its clock some seconds after `time`. */
async function reviveLater(t, server, time, seconds) {
  const printLibrary = ["-m", "-f", "+0", "printenv", "LD_PRELOAD"];
  const shift = Math.round((time - Date.now()) / 1000) + seconds;
  server.variables = {
    LD_PRELOAD: String(execFileSync(findProgram("faketime"), printLibrary)).trim(),
    FAKETIME: shift < 0 ? `${shift}` : `+${shift}`,
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  };
  await server.revive();
  // A killed libfaketime leaves these behind, and trips over them when the id is used again.
  for (const leftover of ["faketime_shm", "sem.faketime_sem"]) {
    t.after(() => rmSync(`/dev/shm/${leftover}_${server.process.pid}`, { force: true }));
  }
}

/** Reads a reply as a program made from the release's protos would: without the later fields. */
function viewOf(release) {
  const image = fromBinary(FileDescriptorSetSchema, readFileSync(join(release, "protos.binpb")));
  const registry = createFileRegistry(image);
  return (path, reply) => {
    const [service, name] = path.split("/");
    const { output } = registry
      .getService(`noughts.v1.${service}`)
      .methods.find((it) => it.name === name);
    const seen = toJson(output, fromJson(output, reply, { ignoreUnknownFields: true }));
    for (const field of PASSING) delete seen[field];
    return seen;
  };
}

async function assertOwedWorkIsDone(players, receiver, facts) {
  const { owedNotice, owedPostId, owedMoveRoomId, time } = facts;
  for (const owed of [owedNotice.id, owedPostId].filter(Boolean)) {
    await until(() => receiver.notices.some(({ id }) => id === owed));
  }
  await until(() => receiver.pushes > 0);
  const { lastEvent } = await players.once({ id: owedMoveRoomId }, isTurnOfX);
  assert.ok(new Date(lastEvent.eventTime) > new Date(time));
}

async function assertGamesAreInHistories(server, rooms) {
  const call = (method, request) => server.call(method, request, API_KEY);
  const seated = rooms.filter(({ x }) => !x.deleted);
  assert.ok(seated.some(({ game }) => game?.number > 1));
  for (const { id, x } of seated) {
    const { games = [] } = await call("RoomService/ListGames", { roomId: id });
    await eventually(
      async () => {
        const { results = [] } = await call("ResultService/ListPlayerResults", {
          playerId: x.playerId,
          pageSize: 200,
        });
        return results
          .filter(({ roomId }) => roomId === id)
          .map(({ game }) => game)
          .reverse();
      },
      games.filter(({ result }) => result),
    );
  }
}

async function assertPlayersGoOn(players, { deviceCode, repeatable, ratedRoomId }) {
  const { code } = deviceCode;
  const { player } = await players.call(undefined, "PlayerService/RedeemDeviceCode", { code });
  assert.equal(player.id, deviceCode.player);
  const again = await players.lobby(repeatable.player, repeatable.method, repeatable.request);
  assert.equal(again.id, repeatable.roomId);

  const rated = await players.command(BACKEND, "GetRoom", { id: ratedRoomId });
  const { myEntry } = await players.call(rated.x.playerId, "MatchmakingService/GetLeaderboard");
  await players.play(rated, 1, 4, 2);
  const { x } = await players.ratingChanges(rated);
  assert.equal(x.oldRating, myEntry.rating);
  assert.ok(x.newRating > x.oldRating);
}

async function assertRoomGoesOn(players, { id }) {
  let room = await players.command(BACKEND, "GetRoom", { id });
  if (room.closeTime) {
    return assert.rejects(players.command(room.x.playerId, "OfferRematch", room), /ROOM_CLOSED/);
  }
  if (!room.game) room = await players.lobby(await players.guest(), "AcceptInvite", { roomId: id });
  for (const { playerId } of [room.x, room.o]) {
    if (isOver(room)) room = await players.command(playerId, "OfferRematch", room);
  }
  const { game } = room;
  const square = game.playableSquares?.[0] ?? game.board.indexOf(".");
  const move = game.legalMoves?.[0] ?? { square };
  const moved = await players.command(mover(room), "MakeMove", room, { move });
  assert.deepEqual(moved.game.moves, [...(game.moves ?? []), move], id);
}
