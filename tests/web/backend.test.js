// A backend in JavaScript: noughts.js with a key or a token function, and the league example.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Client, NoughtsError } from "../../clients/web/public/client/noughts.js";
import { eventually } from "./eventually.js";
import { API_KEY, backendOf, KEY_FLAGS, member, newPlayer, playOut } from "./players.js";
import { ownFiles, ROOT, Server } from "./server.js";

const FIRST_WINS = [0, 3, 1, 4, 2];
const CATS_GAME = [0, 1, 2, 4, 3, 5, 7, 6, 8];

test("a token that expires or is revoked is fetched anew, once, and calls and streams go on", async (t) => {
  const server = await Server.start(t, ...KEY_FLAGS);
  const [backend, ben] = [backendOf(server), await member(server, "Ben")];
  await backend.ensurePlayer({ externalId: "Ana" });
  let fetches = 0;
  async function fetchToken() {
    if (++fetches === 1) throw new TypeError("The site is down.");
    if (fetches === 2) return "<html>\nBad gateway";
    return (await backend.issueToken("ext:Ana", { ttl: fetches === 3 ? "1s" : "600s" })).token;
  }
  const ana = new Client(server.url, { fetchToken, onTokenInvalid: assert.fail });
  const made = await backend.createMatch({
    xPlayerId: "ext:Ana",
    oPlayerId: "ext:Ben",
    private: true,
    turnLimit: "600s",
  });
  const seen = [];
  const watching = (async () => {
    for await (const { room } of ana.watchRoom(made.id)) if (room) seen.push(room);
  })();
  await eventually(() => fetches, 4);
  const room = await playOut(made, ana, ben, FIRST_WINS.slice(0, 2));
  await eventually(() => seen.at(-1), room);

  await backend.moderate("RevokeTokens", { playerId: "ext:Ana" });
  await Promise.all([ana.getMe(), ana.getMe(), ana.listRooms()]);
  await playOut(room, ana, ben, FIRST_WINS.slice(2));
  await watching;
  assert.deepEqual([fetches, seen.at(-1).series.winner], [5, "MARK_X"]);

  const signedOut = new NoughtsError("unauthenticated", "Sign in at our site first.");
  await assert.rejects(
    new Client(server.url, { fetchToken: () => Promise.reject(signedOut) }).getMe(),
    signedOut,
  );
  await assert.rejects(new Client(server.url, { fetchToken: async () => "1.foreign" }).getMe(), {
    reason: "TOKEN_INVALID",
  });
});

test("a backend follows results through a crash, and reads and exports a player", async (t) => {
  const server = await Server.start(t, ...KEY_FLAGS);
  const [backend, ana, ben] = [
    backendOf(server),
    await member(server, "Ana"),
    await member(server, "Ben"),
  ];
  const leaving = new AbortController();
  t.after(() => leaving.abort());
  const pages = backend.watchResults({ signal: leaving.signal });
  const first = await playOut(
    await backend.createMatch({ xPlayerId: "ext:Ana", oPlayerId: "ext:Ben", series: { wins: 2 } }),
    ana,
    ben,
    FIRST_WINS,
  );
  assert.deepEqual((await pages.next()).value.results[0].game, first.game);
  const next = pages.next();
  await server.kill();
  await server.revive();
  await ana.resignSeries(first);
  assert.equal((await next).value.results[0].series.winner, "MARK_O");
  leaving.abort();
  assert.equal((await pages.next()).done, true);

  assert.equal((await ana.getPlayerStats()).wins, 1);
  assert.equal((await backend.listPlayerResults({ playerId: "ext:Ben" })).results.length, 2);
  const { profile, rooms } = await backend.exportPlayer("ext:Ana");
  assert.deepEqual([profile.externalId, rooms[0].games.length], ["Ana", 2]);
});

test("signing out everywhere ends the other device, and this one's stream goes on", async (t) => {
  const server = await Server.start(t);
  const ada = await newPlayer(server);
  const other = new Client(server.url, { token: ada.token });
  await ada.signOutEverywhere();
  await eventually(() => other.listRooms().catch(({ reason }) => reason), "TOKEN_INVALID");
  const inbox = ada.watchInbox();
  await inbox.next();
  await ada.signOutEverywhere();
  const { id } = await ada.createInvite();
  for await (const rooms of inbox) if (rooms[0]?.id === id) break;
});

test("the league example's table is right although it and the server are killed midway", async (t) => {
  const server = await Server.start(t, ...KEY_FLAGS);
  const cwd = ownFiles(t, {});
  const env = { ...process.env, NOUGHTS_URL: server.url, NOUGHTS_API_KEY: API_KEY };
  const program = [
    `--import=${import.meta.resolve("tsx")}`,
    join(ROOT, "clients/examples/typescript/league.ts"),
  ];
  const league = (...words) =>
    promisify(execFile)("node", [...program, ...words], { cwd, env, timeout: 120_000 });
  const counted = () => {
    const file = join(cwd, "league.json");
    return existsSync(file) ? Object.keys(JSON.parse(readFileSync(file)).outcomes).length : 0;
  };
  const players = {
    Ana: new Client(server.url, { token: (await league("token", "ana")).stdout.trim() }),
  };
  for (const name of ["Ben", "Chidi", "Dora"])
    players[name] = await member(server, name.toLowerCase(), { name });

  /** In each game `winner` wins, or else it is a draw. */
  async function playFixture(xName, oName, winner) {
    const [x, o] = [players[xName], players[oName]];
    const find = async () =>
      (await x.listRooms()).find((room) => room.x.name === xName && room.o.name === oName);
    await eventually(async () => (await find()) !== undefined, true);
    for (let room = await find(); ; room = await o.offerRematch(await x.offerRematch(room))) {
      room = winner
        ? await (winner === xName ? o : x).resign(await playOut(room, x, o, [0, 1]))
        : await playOut(room, x, o, CATS_GAME);
      if (room.series.finished) return;
    }
  }

  const killed = league();
  await playFixture("Ana", "Ben", "Ben");
  await playFixture("Ana", "Chidi");
  await eventually(counted, 2);
  await playFixture("Ana", "Dora", "Dora");
  killed.child.kill("SIGKILL");
  await assert.rejects(killed);
  await playFixture("Ben", "Chidi", "Ben");
  const finishing = league();
  t.after(() => finishing.child.kill());
  await eventually(counted, 4);
  await playFixture("Ben", "Dora", "Ben");
  await server.kill();
  await server.revive();
  await playFixture("Chidi", "Dora", "Dora");

  assert.deepEqual((await finishing).stdout.trimEnd().split("\n").slice(6), [
    "Ben      won 3, drew 0, points 9",
    "Dora     won 2, drew 0, points 6",
    "Ana      won 0, drew 1, points 1",
    "Chidi    won 0, drew 1, points 1",
  ]);
  assert.equal((await backendOf(server).moderate("SearchRooms")).rooms.length, 6);
  const { player } = await new Client(server.url).redeemDeviceCode(
    (await league("link", "dora")).stdout,
  );
  assert.equal(player.name, "Dora");
});

test("a mistake beside a map is not blamed on the map", async (t) => {
  const backend = backendOf(await Server.start(t, ...KEY_FLAGS));
  const making = backend.createMatch({ metadata: { round: "1" }, turnLimit: "10m" });
  await assert.rejects(making, /`turnLimit` in seconds, such as "3600s"/);
});
