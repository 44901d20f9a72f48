// The app behind a real nginx.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startReplicas } from "../replicas.js";
import { Server } from "../server.js";
import { startNginx } from "./nginx.js";
import { CATS_GAME, twoPlayers } from "./visitor.js";

test("the app works under a path prefix, and rides out the proxy's 502", async (t) => {
  const server = await Server.start(t);
  const url = await startNginx(t, [server]);
  const { host, friend, link } = await twoPlayers(t, url);
  assert.match(link, new RegExp(`^${url}/r/\\w{12}$`));

  await server.kill();
  await host.play(4);
  await host.sees("Reconnecting…");
  await server.revive();
  await friend.seesBoard("....X....");
  assert.equal(await host.text("#toast"), "");
  assert.ok(
    friend.frames.some(({ watchRoom }) => watchRoom?.room),
    "it did not use a WebSocket",
  );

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

test("a rolling restart of every process costs no move and shows no error", async (t) => {
  const replicas = await startReplicas(t);
  const { host, friend } = await twoPlayers(t, await startNginx(t, replicas.gateway));
  const players = [host, friend];
  for (const { page } of players) {
    await page.evaluate(() => {
      window.complaints = [];
      const places = [...document.querySelectorAll("#toast, #warnings")];
      const note = () => window.complaints.push(places.map((place) => place.textContent).join(""));
      for (const place of places) new MutationObserver(note).observe(place, { childList: true });
    });
  }

  const board = Array(9).fill(".");
  // There are more processes than moves, so the two services that no move needs share theirs.
  const { opponent, notifier, ...others } = replicas;
  const rounds = [
    ...opponent.map((server, index) => [server, notifier[index]]),
    ...Object.values(others).flatMap((servers) => servers.map((server) => [server])),
  ];
  for (const [index, servers] of rounds.entries()) {
    const stops = servers.map((server) => server.kill("SIGTERM"));
    await Promise.all([...stops, players[index % 2].play(CATS_GAME[index])]);
    board[CATS_GAME[index]] = "XO"[index % 2];
    for (const player of players) await player.seesBoard(board.join(""));
    for (const server of servers) await server.revive();
  }
  await host.play(CATS_GAME[8]);
  for (const player of players) {
    await player.sees("Replay game 1");
    assert.equal(await player.page.evaluate(() => window.complaints.join("")), "");
  }
});
