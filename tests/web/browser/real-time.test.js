// What waits on the server's own timers, which a test cannot wind forward. These idle side by side.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { Server } from "../server.js";
import { startNginx } from "./nginx.js";
import { eventually, guest, timedGame, Visitor } from "./visitor.js";

/** A game with a spectator behind the proxy, whose stream has begun. */
async function watchThroughNginx(test, timeout) {
  const server = await Server.start(test);
  const url = await startNginx(test, [server], timeout);
  const host = await guest(server);
  const { id } = await host.invite();
  await (await guest(server)).accept(id);
  const watcher = await Visitor.arrive(test);
  await watcher.open(`${url}/r/${id}`);
  await eventually(() => watcher.streams.size, 1);
  const streamsOpened = () => watcher.timesCalled("WatchRoom");
  return { watcher, streamsOpened, play: (square) => host.play(id, square) };
}

describe("as real time passes", { concurrency: true }, () => {
  test("heartbeats keep a watcher's stream open through three of a proxy's timeouts", async (t) => {
    const { watcher, streamsOpened, play } = await watchThroughNginx(t, "17s");
    await pause(3 * 17_000 + 500);
    await play(4);
    await watcher.seesBoard("....X....");
    assert.equal(streamsOpened(), 1);
  });

  test("a stream that a proxy cuts between heartbeats is resumed", async (t) => {
    const { watcher, streamsOpened, play } = await watchThroughNginx(t, "3s");
    await eventually(() => streamsOpened() > 3, true, 60_000);
    await play(4);
    await watcher.seesBoard("....X....");
  });

  test("only the server ends a game, and time that runs out while it is down costs nothing", async (t) => {
    const server = await Server.start(t);
    const { ada, ben, room, adaPlays } = await timedGame(t, server, { initial: "8s" });
    await adaPlays(4);
    await ben.play(0);
    await ben.seesStatus("Ada’s turn.");
    await adaPlays(8);
    await ben.sees("You have less than 10 seconds left.", "[role=log]");
    await server.kill();
    await eventually(() => ben.clock("o"), "0.0");
    // The server forgives a clock only if it finds it more than 10 seconds late.
    await pause(11_000);
    assert.equal(await ben.text(".status-line"), "Your turn.");
    assert.equal((await ben.text("[role=log]")).match(/seconds left/g).length, 1);

    await server.revive();
    await ben.seesStatus("Time ran out while the server was down, so nobody loses.");
    await ada.offerRematch(await room());
    await ben.press("Accept rematch");
    await ben.seesStatus("Your turn.");
    await ben.sees("8.0 8.0", ".clock");
  });

  test("at a limit a call says how long to wait, and a watch waits that long", async (t) => {
    const server = await Server.start(t);
    const waits = [];
    const client = new Client(server.url, { onAskedToWait: (wait) => waits.push(wait) });
    await client.createGuest();
    const stranger = new Client(server.url);
    await stranger.createGuest();
    const other = await stranger.startSharedGame();
    const guess = () => client.getRoom("000000000000").catch((error) => error);
    let refusal;
    do refusal = await guess();
    while (refusal.reason === "ROOM_NOT_FOUND");
    assert.deepEqual(
      [refusal.reason, refusal.isRefusal, refusal.isLasting],
      ["RATE_LIMITED", true, false],
    );
    assert.ok(refusal.retryAfter > 0 && refusal.retryAfter <= 5_000, `${refusal.retryAfter} ms`);
    await assert.rejects(client.getRoom(other.id, { outwaitLimits: true, patience: 1 }), {
      reason: "RATE_LIMITED",
    });
    assert.deepEqual(waits, []);

    const stream = client.watchRoom(other.id);
    const [{ value }, { room }] = await Promise.all([
      stream.next(),
      client.getRoom(other.id, { outwaitLimits: true }),
    ]);
    await stream.return();
    assert.deepEqual([value.room.id, room.id], [other.id, other.id]);
    // A try that came too soon would have been asked to wait again.
    assert.equal(waits.length, 2);
  });
});
