// Reloads, sleep, restarts, lost replies, and browsers that forget.

import assert from "node:assert/strict";
import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { startServices } from "../replicas.js";
import { Server } from "../server.js";
import { CACHING_BROWSER, twoPlayers, Visitor } from "./visitor.js";

test("a game goes on through a reload and a restart of the server", async (t) => {
  const server = await Server.start(t);
  const { host, friend } = await twoPlayers(t, server.url);
  await host.play(4);
  await friend.seesBoard("....X....");
  await friend.page.reload();
  await friend.seesStatus("Your turn.");

  await server.kill();
  await host.sees("Reconnecting…");
  await friend.play(0);
  await friend.seesBoard("O...X....");
  await server.revive();
  await host.seesBoard("O...X....");
  await eventually(() => host.text("#connection"), "");

  await server.kill("SIGTERM");
  await host.play(8);
  await server.revive();
  await friend.seesBoard("O...X...X");
  assert.deepEqual([await host.text("#toast"), await friend.text("#toast")], ["", ""]);
});

test("an open game follows the server back to a restored backup, and says so", async (t) => {
  const server = await Server.start(t);
  const { host, friend } = await twoPlayers(t, server.url);
  const [data, backup] = ["noughts-data", "backup"].map((name) => join(server.folder, name));
  await server.kill("SIGTERM");
  cpSync(data, backup, { recursive: true });
  await server.revive();
  await host.play(4);
  await friend.play(0);
  await host.seesBoard("O...X....");

  await server.kill("SIGTERM");
  rmSync(data, { recursive: true });
  renameSync(backup, data);
  await server.revive();
  await friend.sees("the latest moves are undone");
  await host.seesBoard(".........");
  await host.play(8);
  await friend.seesBoard("........X");
});

test("a game can be reloaded and played while matchmaking is down", async (t) => {
  const { gateway, matchmaking } = await startServices(t);
  const { host, friend } = await twoPlayers(t, gateway.url);
  await matchmaking.kill();
  await host.page.reload();
  await host.play(4);
  await friend.seesBoard("....X....");
});

test("a phone catches up after being offline, and after an hour asleep", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const room = await host.invite();
  const phone = await Visitor.arrive(t);
  await phone.join(room.url);

  await phone.context.setOffline(true);
  await phone.sees("Reconnecting…");
  await host.play(room.id, 4);
  await phone.context.setOffline(false);
  await phone.seesBoard("....X....");
  await eventually(() => phone.text("#connection"), "");
  await phone.play(0);
  await phone.seesStatus("Ada’s turn.");

  // Sleep leaves streams that look open and bring nothing. Here silence is never noticed either,
  // so only waking can bring the move.
  await phone.page.addInitScript(() => {
    const { setTimeout } = window;
    window.setTimeout = (run, delay) => (delay < 10_000 ? setTimeout(run, delay) : 0);
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        this.addEventListener("message", (it) => window.isAsleep && it.stopImmediatePropagation());
      }
    };
  });
  await phone.page.reload();
  await phone.sees(/claim the win in/);
  await phone.page.evaluate(() => (window.isAsleep = true));
  await host.play(room.id, 8);
  assert.equal(await phone.board(), "O...X....");
  const streamsOpened = () => phone.timesCalled("WatchRoom");
  const before = streamsOpened();
  await phone.page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 3600 * 1000;
    window.isAsleep = false;
  });
  await eventually(() => streamsOpened() > before, true);
  await phone.seesBoard("O...X...X");
});

test("a mark shows at once, and is taken back if it is refused", async (t) => {
  const server = await Server.start(t);
  const { host, friend } = await twoPlayers(t, server.url, { withoutSockets: true });
  const otherTab = await host.newTab();
  // This tab hears nothing, so it does not learn that the other has moved.
  await otherTab.page.route("**/{WatchRoom,WaitRoom,WatchInbox,ListRooms}", () => {});
  await otherTab.page.addInitScript(() => delete window.BroadcastChannel);
  await otherTab.open(host.page.url());
  await otherTab.seesStatus("Your turn.");
  await host.play(4);
  await friend.seesBoard("....X....");

  const release = await otherTab.hold("MakeMove");
  await otherTab.play(0);
  await otherTab.seesBoard("X........");
  release();
  await otherTab.sees(/\w/, "#toast");
  await otherTab.seesBoard(".........");
});

test("a call whose reply is lost is sent again, and takes effect once", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, { withoutSockets: true });
  for (const method of ["StartSharedGame", "MakeMove"]) {
    const loseReply = (route) => route.fetch().then(() => route.abort());
    await both.page.route(`**/${method}`, loseReply, { times: 1 });
  }
  await both.open(`${server.url}/#/shared`);
  await both.press("Start game");
  await both.play(4);
  const repeated = () => both.calls.filter((method) => /StartSharedGame|MakeMove/.test(method));
  await eventually(() => repeated().length, 4);
  await both.play(0);
  await both.seesStatus("Pip’s turn.");
  await both.seesBoard("O...X....");
  assert.equal(await both.text("#toast"), "");
  const { token } = await both.storedPlayer();
  assert.equal((await server.call("RoomService/ListRooms", {}, token)).rooms.length, 1);
});

test("a command that is seen to have worked does not hold up the next", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, { withoutSockets: true });
  await both.openSharedGame(server, {}, [4]);
  // The stream tells of each resignation, and the reply never comes.
  await both.page.route("**/Resign", (route) => route.fetch());
  await both.pressAndConfirm("Resign");
  await both.seesStatus("Ben resigned. Ada wins!");
  await both.press("Play again");
  await both.seesBoard(".........");
});

test("a renewed token is kept in place of the old one", async (t) => {
  const [first, second] = ["a", "b"].map((letter) => letter.repeat(32));
  const server = await Server.start(t, "--secret", first);
  const host = await Visitor.arrive(t);
  const link = await host.invite(server.url);
  const original = await host.storedPlayer();
  const reopenWith = async (secret) => {
    await host.open("about:blank");
    await server.kill();
    server.flags = ["--secret", secret];
    await server.revive();
    await host.open(link);
  };

  await reopenWith(`${second},${first}`);
  await eventually(async () => (await host.storedPlayer()).token !== original.token, true);
  await reopenWith(second);
  await host.sees("Send this link");
  assert.equal((await host.storedPlayer()).id, original.id);
});

test("a chat app's own browser, whose storage is refused, plays and says so", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const room = await host.invite();
  const friend = await Visitor.arrive(t);
  await friend.context.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB", "BroadcastChannel"]) {
      Object.defineProperty(window, name, { get });
    }
  });
  await friend.join(room.url);
  await friend.sees("This browser cannot remember you.");
  await host.play(room.id, 4);
  await friend.play(0);
  await friend.seesStatus("Ada’s turn.");
  await friend.follow("Games");
  await friend.sees("Against Ada");

  const withEmptyStorage = await Visitor.arrive(t);
  await withEmptyStorage.open(room.url);
  await withEmptyStorage.sees(/You are watching\..*Is this your game\?/);
  assert.equal(await withEmptyStorage.text("#warnings"), "");
});

test("ten previews of a link use no player, seat or spectator's place", async (t) => {
  const server = await Server.start(t, "--max-spectators", "1");
  const host = await guest(server);
  const room = await host.invite();
  for (let count = 0; count < 10; count++) {
    const page = await (await fetch(room.url)).text();
    assert.match(page, /og:title" content="Ada invites/);
    assert.match(page, /name="robots" content="noindex"/);
  }
  // Some previewers run the page's scripts, and stay.
  const previewer = await Visitor.arrive(t);
  await previewer.open(room.url);
  await previewer.sees("Ada invites you to play");
  await eventually(() => [...new Set(previewer.calls)], ["GetRoom"]);
  const invite = await server.call("MatchmakingService/GetInvite", { roomId: room.id });
  assert.deepEqual([invite.joinable, invite.room.version], [true, room.version]);

  await previewer.page.close();
  await (await guest(server)).accept(room.id);
  const spectator = await Visitor.arrive(t);
  await spectator.open(room.url);
  await spectator.sees("Ben", ".seat.o");
  await host.play(room.id, 4);
  await spectator.seesBoard("....X....");
});

test("a page in the back/forward cache holds no stream, and catches up on return", async (t) => {
  const server = await Server.start(t);
  const { host, friend } = await twoPlayers(t, server.url, { browser: CACHING_BROWSER });
  await host.sees("Online", ".seat.o");
  await friend.page.evaluate(() => (window.isSamePage = true));
  await friend.open(`${server.url}/healthz`);
  await eventually(() => host.text(".seat.o .seat-tag"), "");
  await host.play(4);

  const evaluate = await friend.returnToCachedPage();
  await host.sees("Online", ".seat.o");
  await eventually(
    () => evaluate("document.querySelector('.status-line').textContent"),
    "Your turn.",
  );
  assert.equal(await evaluate("window.isSamePage"), true);
});
