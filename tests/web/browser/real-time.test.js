// What waits on the server's own timers, which a test cannot wind forward. These idle side by side.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { startNginx } from "./nginx.js";
import { timedGame, Visitor } from "./visitor.js";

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

  test("an outage that outlasts a clock loses no game, and everyone is told of the time given back", async (t) => {
    const server = await Server.start(t, "--outage-after=2s");
    const { ben, room, adaPlays } = await timedGame(t, server, { initial: "9s" });
    const spectator = await Visitor.arrive(t);
    await spectator.open((await room()).url);
    await spectator.sees("You are watching.");
    await adaPlays(4);
    await ben.play(0);
    await ben.seesStatus("Ada’s turn.");
    await adaPlays(8);
    await ben.sees("You have less than 10 seconds left.", "[role=log]");
    await server.kill();
    const place = await ben.page.getByRole("grid").boundingBox();
    await eventually(() => ben.clock("o"), "…");
    await ben.sees("Your turn. Waiting for the server. If it is taking a break, you lose no time.");
    await inspect(ben, "cut-off");
    assert.equal((await ben.text("[role=log]")).match(/seconds left/g).length, 1);

    await server.revive();
    const givenBack = /The server took a break\. No time was lost: \d+s given back\./;
    await Promise.all([ben, spectator].map((visitor) => visitor.sees(givenBack, "#toast")));
    assert.deepEqual(await ben.page.getByRole("grid").boundingBox(), place);
    assert.match(await ben.clock("o"), /^[1-9]\.\d$/);
    await ben.play(2);
    await spectator.seesBoard("O.O.X...X");
    await inspect(ben, "time-given-back");
  });

  test("at a limit a call says how long to wait, and a watch waits that long", async (t) => {
    const server = await Server.start(t);
    const waits = [];
    const client = new Client(server.url, { onAskedToWait: (wait) => waits.push(wait) });
    await client.createGuest();
    const useUp = async (call) => {
      for (;;) {
        const refusal = await call().then(
          () => undefined,
          (error) => error,
        );
        if (refusal) return refusal;
      }
    };
    const refusal = await useUp(() => client.rename("Ada"));
    assert.deepEqual(
      [refusal.reason, refusal.isRefusal, refusal.isLasting],
      ["RATE_LIMITED", true, false],
    );
    assert.ok(refusal.retryAfter > 0 && refusal.retryAfter <= 1_000, `${refusal.retryAfter} ms`);
    const impatient = await useUp(() => client.rename("Ada", { outwaitLimits: true, patience: 0 }));
    assert.deepEqual([impatient.reason, waits], ["RATE_LIMITED", []]);

    const watch = async (stream = client.watchInbox()) => (await stream.next(), stream.return());
    for (const [call, patiently] of [
      [() => client.rename("Ada"), () => client.rename("Ada", { outwaitLimits: true })],
      [() => client.listRooms(), watch],
    ]) {
      // The limit may have room again before the patient call arrives.
      while (waits.length === 0) await useUp(call).then(() => patiently());
      // A try that came too soon would have been asked to wait again.
      assert.equal(waits.splice(0).length, 1);
    }
  });
});
