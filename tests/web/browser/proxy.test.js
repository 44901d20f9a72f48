// The app behind a real nginx.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ownAddress, Server } from "../server.js";
import { eventually, findProgram, guest, twoPlayers, Visitor } from "./visitor.js";

/** Serves `server` under `/games/`, cutting any response that is silent for `timeout`. */
async function startNginx(test, server, timeout) {
  const folder = mkdtempSync(join(tmpdir(), "noughts-nginx-"));
  const listen = `${ownAddress()}:18081`;
  const temporaryPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off;
    master_process off;
    pid nginx.pid;
    events {}
    http {
      access_log off;
      ${temporaryPaths.join(" ")}
      server {
        listen ${listen};
        location /games/ {
          proxy_pass ${server.url}/;
          proxy_http_version 1.1;
          proxy_read_timeout ${timeout};
        }
      }
    }`,
  );
  const flags = ["-p", folder, "-c", "nginx.conf", "-e", "error.log"];
  const nginx = spawn(findProgram("nginx"), flags, { stdio: "inherit" });
  const exited = once(nginx, "exit");
  test.after(async () => {
    nginx.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  });
  const url = `http://${listen}/games`;
  await eventually(
    () =>
      fetch(`${url}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    true,
  );
  return url;
}

/** A game with a spectator behind the proxy, whose stream has begun. */
async function watchThroughNginx(test, timeout) {
  const server = await Server.start(test);
  const url = await startNginx(test, server, timeout);
  const host = await guest(server);
  const { id } = await host.invite();
  await (await guest(server)).accept(id);
  const watcher = await Visitor.arrive(test);
  await watcher.open(`${url}/r/${id}`);
  await eventually(() => watcher.streams.size, 1);
  const streamsOpened = () => watcher.calls.filter((method) => method === "WatchRoom").length;
  return { watcher, streamsOpened, play: (square) => host.play(id, square) };
}

test(
  "a watcher who idles through three of a proxy's timeouts gets the next move",
  { concurrency: true },
  async (t) => {
    const outlasted = t.test("heartbeats keep the stream open", async (t) => {
      const { watcher, streamsOpened, play } = await watchThroughNginx(t, "17s");
      // Idling is what is being tested.
      await watcher.page.waitForTimeout(3 * 17_000 + 500);
      await play(4);
      await watcher.seesBoard("....X....");
      assert.equal(streamsOpened(), 1);
    });
    const cut = t.test("a stream that is cut between heartbeats is resumed", async (t) => {
      const { watcher, streamsOpened, play } = await watchThroughNginx(t, "3s");
      await eventually(() => streamsOpened() > 3, true, 60_000);
      await play(4);
      await watcher.seesBoard("....X....");
    });
    await Promise.all([outlasted, cut]);
  },
);

test("the app works under a path prefix, and rides out the proxy's 502", async (t) => {
  const server = await Server.start(t);
  const url = await startNginx(t, server, "60s");
  const { host, friend, link } = await twoPlayers(t, url);
  assert.match(link, new RegExp(`^${url}/r/\\w{12}$`));

  await server.kill();
  await host.play(4);
  await host.sees("Reconnecting…");
  await server.revive();
  await friend.seesBoard("....X....");
  assert.equal(await host.text("#toast"), "");

  await friend.follow("Noughts");
  await friend.sees("Granny Quelonia");
  assert.equal(friend.page.url(), `${url}/`);
  await friend.page.evaluate(() =>
    Promise.all([...document.images].map((image) => image.decode())),
  );
  await friend.follow("Your turn.");
  await friend.play(0);
  await host.seesBoard("O...X....");
});
