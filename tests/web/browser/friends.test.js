// Inviting, joining, watching, and everything that two people decide between them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { ownBrowser, takeTurns, TOP_ROW_WIN, twoPlayers, Visitor } from "./visitor.js";

test("a host invites, a friend joins, and others watch them play", async (t) => {
  const server = await Server.start(t);
  const host = await Visitor.arrive(t, { browser: await ownBrowser(t) });
  await host.context.addInitScript(
    () => (navigator.share = async ({ url }) => (window.shared = url)),
  );
  await host.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const link = await host.invite(server.url, "Ada", "Tansy");
  assert.match(link, new RegExp(`^${server.url}/r/\\w{12}$`));
  assert.equal(host.page.url(), link);
  await host.sees(/only on this computer.*noughts --listen 0\.0\.0\.0:8080.*--public-url/);
  assert.equal(await host.scan(), link);
  await host.press("Copy link");
  await host.sees("Link copied.");
  assert.equal(await host.page.evaluate(() => navigator.clipboard.readText()), link);
  await host.press("Share");
  await eventually(() => host.page.evaluate(() => window.shared), link);

  const [friend, latecomer] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  await latecomer.open(link);
  await friend.open(`${server.url}/r/${link.slice(-12).toLowerCase()}/?from=chat`);
  await friend.sees("Ada invites you to play");
  assert.equal(friend.page.url(), link);
  assert.equal(await friend.page.getByRole("radio").count(), 7);
  assert.equal(await friend.page.getByRole("radio", { name: "Tansy" }).count(), 0);
  await latecomer.sees("Ada invites you to play");
  await friend.takeSeat("Join game", "Ben", "Mochi");
  await friend.seesStatus("Ada’s turn.");
  await host.sees(/Ben.*Online/, ".seat.o");
  assert.match(await host.page.locator(".seat.o img").getAttribute("src"), /art\/mochi.svg$/);

  await latecomer.sees("You are watching.");
  const second = await Visitor.arrive(t);
  await second.open(link);
  await latecomer.sees("You are watching with 1 other.");
  await host.sees("2 watching");
  assert.ok(await second.square(0).isDisabled());
  assert.equal(await second.text(".actions"), "");

  await takeTurns(host, friend, TOP_ROW_WIN);
  await host.seesStatus("You win!");
  await friend.seesStatus("Ada wins!");
  await latecomer.seesBoard("XXXOO....");
  assert.ok(!latecomer.calls.includes("CreateGuest"));
});

test("the 51st spectator is told why not, and gets in when one leaves", async (t) => {
  const server = await Server.start(t);
  const room = await (await guest(server)).invite();
  await (await guest(server)).accept(room.id);
  const crowd = Array.from({ length: 50 }, () => new AbortController());
  t.after(() => crowd.forEach((watcher) => watcher.abort()));
  const streams = crowd.map(({ signal }) => new Client(server.url).watchRoom(room.id, { signal }));
  await Promise.all(streams.map((stream) => stream.next()));

  const visitor = await Visitor.arrive(t);
  await visitor.open(room.url);
  await visitor.sees("Too many people are watching");
  crowd[0].abort();
  await visitor.sees("You are watching with 49 others.");
  await Promise.all(streams.map((stream) => stream.return()));
});

test("resigning asks first, a rematch takes both, and a closed room can be read", async (t) => {
  const server = await Server.start(t);
  const { host, friend } = await twoPlayers(t, server.url);
  await host.play(4);
  await friend.press("Resign");
  await friend.press("Keep playing");
  await friend.play(0);
  await host.seesBoard("O...X....");
  assert.ok(!friend.calls.includes("Resign"));
  assert.equal(await friend.text(".actions"), "Resign Offer draw");
  await friend.pressAndConfirm("Resign");
  await host.seesStatus("Ben resigned. You win!");

  await host.press("Rematch");
  await friend.sees("Ada wants a rematch.");
  await friend.seesTitle("(1) Rematch? · Against Ada · Noughts");
  await host.press("Withdraw offer");
  await friend.press("Rematch");
  await host.press("No thanks");
  await friend.sees("Ada said no to a rematch.");
  await host.press("Rematch");
  await host.sees("You offered a rematch. Waiting for Ben.");
  await friend.press("Accept rematch");
  await host.seesStatus("Ben’s turn.");
  await host.seesBoard(".........");

  await host.pressAndConfirm("Close room");
  await friend.seesStatus("Ada closed the room.");
  await friend.sees("Wins 0 Cat’s games 0 Loss 1", ".ending");
  assert.ok(await friend.square(0).isDisabled());
  await friend.follow("Games");
  await friend.sees("You have no games under way.");
  await friend.page.getByText("Closed rooms").click();
  await friend.follow("closed the room.");
  await friend.sees("You resigned. Ada wins!", ".history");
});

test("the no-show countdown runs by the server's clock, and ends in a claim", async (t) => {
  const friendWithWrongClock = async (server) => {
    const friend = await Visitor.arrive(t);
    await friend.page.clock.setSystemTime(Date.now() + 5 * 24 * 3600 * 1000);
    await friend.join((await (await guest(server)).invite()).url);
    return friend;
  };
  const patient = await friendWithWrongClock(await Server.start(t, "--claim-after", "90m"));
  await patient.sees(/If Ada does not move, you can claim the win in 1h (2\d|30)m\./);
  assert.equal(await patient.button("Claim the win").count(), 0);

  const friend = await friendWithWrongClock(await Server.start(t, "--claim-after", "2s"));
  await friend.press("Claim the win");
  await friend.seesStatus("Ada stayed away too long. You win!");
});

test("an invite can be cancelled or run out, and an unknown room is a friendly 404", async (t) => {
  const server = await Server.start(t);
  const [host, visitor] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  await visitor.open(await host.invite(server.url));
  await visitor.sees("Ada invites you to play");
  await host.pressAndConfirm("Cancel invite");
  await host.sees("This invite has ended");
  await visitor.seesStatus("Ada closed the room.");

  const link = await host.invite(server.url);
  await host.press("Cancel invite");
  await (await guest(server)).accept(link);
  await host.page.getByRole("dialog").waitFor({ state: "detached" });

  const hasty = await Server.start(t, "--claim-after", "500ms", "--close-after", "1s");
  await visitor.open((await (await guest(hasty)).invite()).url);
  await visitor.seesStatus("The room closed, since nobody played for too long.");

  for (const id of ["0123456789AB", "%E0%A4%A"]) {
    assert.equal((await visitor.open(`${server.url}/r/${id}`)).status(), 404);
    await visitor.sees("There is no such room", "h1");
  }
  await visitor.follow("Start a game");
  await visitor.sees("Granny Quelonia");
});

test("a link opens its room with whatever a message has left on its end", async (t) => {
  const server = await Server.start(t);
  const { url } = await (await guest(server)).invite();
  const friend = await Visitor.arrive(t);
  for (const after of ["]", "。", "%20come%20play", ")", "%20100%", `](${url})`, "%20win/lose"]) {
    await friend.open(url + after);
    await friend.sees("Ada invites you to play");
    assert.equal(friend.page.url(), url);
  }
});

test("the link starts with --public-url when that is set", async (t) => {
  const server = await Server.start(t, "--public-url", "https://games.example/noughts");
  const host = await Visitor.arrive(t);
  const link = await host.invite(server.url);
  assert.match(link, /^https:\/\/games\.example\/noughts\/r\/\w{12}$/);
  assert.equal(await host.scan(), link);
  assert.doesNotMatch(await host.text(), /only on this computer/);
});

test("over plain HTTP on a network, the link is the address in use and can be copied", async (t) => {
  const server = await Server.start(t);
  const browser = await ownBrowser(t, `--host-resolver-rules=MAP laptop.test ${server.listen}`);
  const [host, friend] = [
    await Visitor.arrive(t, { browser }),
    await Visitor.arrive(t, { browser }),
  ];
  const link = await host.invite("http://laptop.test");
  assert.equal(await host.page.evaluate(() => isSecureContext), false);
  assert.match(link, /^http:\/\/laptop\.test\/r\/\w{12}$/);
  assert.doesNotMatch(await host.text(), /only on this computer/);
  await host.press("Copy link");
  await host.sees("Link copied.");
  await friend.join(link);
  await host.play(4);
  await friend.seesBoard("....X....");
});

test("names stay text, and one that is refused can be put right", async (t) => {
  const server = await Server.start(t);
  const [markup, hebrew] = ['"><img src=x><b>A</b>', "שלום 123!"];
  const [host, friend] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  await friend.open(await host.invite(server.url, markup));
  await friend.sees(`${markup} invites you to play`);
  await friend.takeSeat("Join game", "x".repeat(25));
  await friend.sees(/24/, ".problem");
  await friend.takeSeat("Join game", hebrew);
  await friend.seesStatus(`${markup}’s turn.`);
  await friend.seesTitle(`Against ${markup} · Noughts`);
  assert.equal(await friend.page.locator("img[src=x]").count(), 0);
  await host.play(0);
  await eventually(
    () => host.page.locator(".status-line").textContent(),
    `\u2068${hebrew}\u2069’s turn.`,
  );
});

test("the board is as large as the room's rules say, and lines that cross are both struck", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const { id } = await host.invite();
  await (await guest(server)).accept(id);
  const room = await host.call("RoomService/CloseRoom", { roomId: id });
  // The reply is altered, so that this does not depend on the sizes that the server allows.
  const line = [0, 1, 2, 3, 4, 19, 38, 57, 76];
  const board = Array.from({ length: 19 * 15 }, (_, square) =>
    line.includes(square) ? "X" : ".",
  ).join("");
  room.rules = { width: 19, height: 15, lineLength: 5 };
  Object.assign(room.game, {
    board,
    result: { winner: "MARK_X", reason: "END_REASON_LINE", line },
  });
  const visitor = await Visitor.arrive(t);
  await visitor.page.route("**/GetRoom", (route) => route.fulfill({ json: { room } }));
  await visitor.open(`${server.url}/#/r/${id}`);
  await visitor.seesBoard(board);
  assert.equal(await visitor.page.getByRole("row").count(), 15);
  assert.equal(await visitor.square(20).getAttribute("aria-label"), "Empty, row 2, column 2");
  assert.equal(await visitor.page.locator(".board-card .strike path").count(), 2);
  assert.equal(await visitor.page.evaluate(() => document.documentElement.scrollWidth), 360);
});
