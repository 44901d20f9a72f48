// What a player is told, and what is kept, when things do not go straight.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { guest, newPlayer, quickMatch, roomFound, USUAL_RULES } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { strangers, timedGame, Visitor } from "./visitor.js";

test("a form keeps its choices, and its errors are at their fields and go when mended", async (t) => {
  const server = await Server.start(t);
  const visitor = await Visitor.arrive(t);
  const { page } = visitor;
  await visitor.search(server.url, { game: "Four in a row", clock: "3 min + 2", rated: true });
  await visitor.press("Cancel");
  await visitor.follow("Rules");
  await page.goBack();
  await page.reload();
  await visitor.sees(/Game: Four in a row.*Clock: 3 min \+ 2/);
  assert.ok(await page.getByRole("switch", { name: "Rated" }).isChecked());
  await visitor.open(`${server.url}/#/leaderboard/15x15-5`);
  await visitor.follow("Play a stranger");
  await visitor.sees("Game: Five in a row");

  await visitor.open(`${server.url}/#/shared`);
  await page.getByRole("radio", { name: "Marlow" }).first().check();
  await visitor.sees("X has Marlow, so O is now Pip.");
  await visitor.chooseGame("Your own size");
  await page.getByLabel("Line", { exact: true }).fill("6");
  await visitor.press("Start game");
  await visitor.sees("The line must be", ".sizes");
  await page.getByLabel("Width").fill("6");
  assert.equal(await visitor.text(".problem"), "");
  await page.getByLabel("O’s name").fill("x".repeat(25));
  await visitor.pressKeys("Enter");
  await visitor.sees(/Who plays O\?.*at most 24/, "fieldset:nth-child(2)");
  assert.equal(await page.evaluate(() => document.activeElement.name), "o_name");

  for (const label of ["X’s name", "O’s name"]) await page.getByLabel(label).fill("Sam");
  await visitor.press("Start game");
  await visitor.seesStatus("Sam (X)’s turn.");
});

test("a confirmation still works after a move, and dialogs close when the game ends or begins", async (t) => {
  const server = await Server.start(t);
  const { ada, ben, room, adaPlays } = await timedGame(t, server, { initial: "600s" });
  await adaPlays(4);
  await ben.play(0);
  await ben.press("Offer draw");
  await adaPlays(8);
  await ben.seesBoard("O...X...X");
  await ben.page.getByRole("dialog").getByRole("button", { name: "Offer draw" }).click();
  await ben.sees("You offered a draw.", ".status");
  await ben.press("Resign");
  await ada.resign(await room());
  await ben.page.getByRole("dialog").waitFor({ state: "detached" });
  await ben.seesStatus("Ada resigned. You win!");

  await ben.press("Review game");
  await ben.sees("The coach found");
  await ben.page.goBack();
  await ben.page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(ben.page.url(), (await room()).url);

  await ben.press("Rematch");
  await ben.press("Review game");
  await ben.sees("The coach found");
  await ada.offerRematch(await room());
  await ben.page.getByRole("dialog").waitFor({ state: "detached" });
  await ben.play(4);
  await ben.seesStatus("Ada’s turn.");
});

test("Games tells of claims and of a room that closed, and follows the server", async (t) => {
  const server = await Server.start(t, "--claim-after", "2s");
  const [ada, ben] = [await newPlayer(server, "Ada"), await newPlayer(server, "Ben")];
  const visitor = await Visitor.arrive(t);
  await visitor.bring(ada);
  const start = async () => ben.acceptInvite((await ada.createInvite()).id);
  const [late, lost] = [await start(), await start()];
  await ada.makeMove(await start(), 4);
  await visitor.follow(/^Games/);
  await visitor.sees("Ben has not moved in time. Claim the win");
  await visitor.sees("Ben can claim the win now.");
  await visitor.page.getByText("Closed rooms").click();
  await visitor.sees("None of your rooms has closed.");
  await ben.claimWin(lost);
  await ben.closeRoom(lost.id);
  const news = "You stayed away too long. Ben wins! Ben closed the room.";
  await visitor.sees(news, "details");
  await visitor.page.reload();
  await visitor.sees(news, ".narrow > .room-list");
  await visitor.sees(late.id.slice(-4));
  await visitor.follow(news.slice(0, 24));
  await visitor.sees("Final score");
  await visitor.follow(/^Games/);
  await visitor.sees("Ben can claim the win now.");
  assert.ok(!(await visitor.text()).includes("closed the room"));
});

test("a late move that beats a claim is told as that", async (t) => {
  const server = await Server.start(t, "--claim-after", "1s");
  const host = await guest(server);
  const { id, url } = await host.invite();
  const friend = await Visitor.arrive(t);
  await friend.join(url);
  const release = await friend.hold("ClaimWin");
  await friend.press("Claim the win");
  await host.play(id, 4);
  release();
  await friend.sees("Ada moved just in time, so the game goes on.", "#toast");
});

test("with no places for spectators, nothing offers watching", async (t) => {
  const server = await Server.start(t, "--max-spectators", "0");
  const [host, visitor] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  const link = await host.invite(server.url);
  assert.doesNotMatch(await host.text(), /watch/i);
  await visitor.open(link);
  await (await guest(server)).accept(link);
  await host.seesStatus("Your turn.");
  assert.doesNotMatch(await host.text(), /watch/i);
  await visitor.sees("games cannot be watched here");
  assert.ok(!visitor.calls.includes("WatchRoom"));
});

test("the last spectator keeps watching after hiding the tab, and is told of a seat that went", async (t) => {
  const server = await Server.start(t, "--max-spectators", "1");
  const host = await guest(server);
  const { id, url } = await host.invite();
  const visitor = await Visitor.arrive(t);
  await visitor.open(url);
  await visitor.sees("Is this your own invite?");
  await (await guest(server)).accept(id);
  await visitor.sees(/Someone else took the seat first\..*You are watching\./);
  await visitor.setHidden(true);
  await visitor.setHidden(false);
  await host.play(id, 4);
  await visitor.seesBoard("....X....");
  await visitor.follow("Rules");
  assert.ok(!(await visitor.text()).includes("took the seat"));
});

test("a blocked piece says why, and a tap outside the aim pad puts it away", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, { hasTouch: true });
  await both.openSharedGame(
    server,
    { pieces: 3, movement: "MOVEMENT_ADJACENT" },
    [0, 1, 5, 3, 7, 4],
  );
  await both.takeInTheScreen();
  await both.square(0).tap({ force: true });
  await both.sees("That piece is stuck", "#toast");

  await both.openSharedGame(server, { width: 15, height: 15, lineLength: 5 });
  await both.square(0).tap();
  await both.sees("Play here");
  await both.page.locator(".status").tap();
  await both.page.locator(".aim-pad").waitFor({ state: "detached" });
});

test("a device code says what became of it, and survives a lost reply and a reload", async (t) => {
  const server = await Server.start(t);
  const [first, second] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  await first.invite(server.url);
  await first.open(`${server.url}/#/player`);
  await first.press("Get a code");
  await first.sees("Good for one use");
  const code = await first.text(".device-code");
  for (const [typed, words] of [
    ["hello", "That is not a code."],
    [code, "That code was made here."],
  ]) {
    await first.page.getByLabel("Code or link").fill(typed);
    await first.pressKeys("Enter");
    await first.sees(words);
  }
  assert.ok(!first.calls.includes("RedeemDeviceCode"));

  await second.page.route("**/RedeemDeviceCode", (route) =>
    route.fetch().then(() => route.abort()),
  );
  await second.open(`${server.url}/#device=${code}`);
  await second.press("Yes, this link is mine");
  await first.sees("That code has been used");
  await second.page.reload();
  await second.page.unrouteAll({ behavior: "ignoreErrors" });
  await second.press("Yes, this link is mine");
  await second.sees("Your invite");

  await second.open(`${server.url}/#/player`);
  await second.page.getByLabel("Your own name").fill("Ada");
  await second.press("Save name");
  await second.sees("Saved.");
  await first.setHidden(false);
  await first.seesPlaying("Ada");
  assert.equal(await first.page.getByLabel("Your own name").inputValue(), "Ada");
});

test("a search that finds nobody offers a wider one, which meets the other", async (t) => {
  const server = await Server.start(t);
  const visitor = await Visitor.arrive(t);
  await visitor.page.clock.install();
  await visitor.waitForStranger(server.url, { rated: true });
  const found = roomFound((await newPlayer(server)).findMatch({ rules: USUAL_RULES }));
  await visitor.page.clock.fastForward(15_000);
  await visitor.sees("the same game, clock and Rated");
  await inspect(visitor, "wider-search");
  await visitor.press("Search without Rated");
  await eventually(() => visitor.page.url(), (await found).url);
});

test("a rating change stands with its own game, and one who moves on has left", async (t) => {
  const server = await Server.start(t);
  const { ada, ben, room, benPlays } = await strangers(t, server, { rated: true });
  await ada.play(0);
  await benPlays(1);
  await ada.pressAndConfirm("Resign");
  await ada.sees("Your rating: 1500", ".status");
  await ben.offerRematch(await room());
  await ada.press("Accept rematch");
  await benPlays(0);
  await ada.play(1);
  await ada.seesBoard("OX.......");
  await ben.resign(await room());
  await ada.sees(/^[^:]*You win!$/, ".status");
  await ada.sees("From game 1, which was rated: You 1500", ".ratings");

  const cleo = await newPlayer(server);
  const { room: match, x, o } = await quickMatch(ben, cleo, { rated: true });
  await ben.resign(await o.makeMove(await x.makeMove(match, 0), 1));
  await ada.bring(cleo);
  await ada.open(match.url);
  await ada.press("New opponent");
  const left = await Visitor.arrive(t);
  await left.bring(ben);
  await left.open(match.url);
  await left.sees(/wins! .* has left\. Your rating/, ".status");
  assert.doesNotMatch(await left.text(".actions"), /rematch/i);
});

test("Safari's player is told how to stay, and the browser is asked to keep the storage", async (t) => {
  const server = await Server.start(t);
  const visitor = await Visitor.arrive(t);
  await visitor.context.addInitScript(() => {
    Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
    navigator.storage.persist = async () => (window.wasAsked = true);
  });
  await visitor.invite(server.url);
  assert.ok(await visitor.page.evaluate(() => window.wasAsked));
  await visitor.follow(/^Games/);
  await visitor.sees("This browser may forget you after a week");
  await visitor.open(`${server.url}/#/player`);
  await visitor.sees("Add to Home Screen");
});

test("a name that was cleared on another device is not shown to a stranger", async (t) => {
  const server = await Server.start(t, "--public-names", "typed");
  const elsewhere = await newPlayer(server, "Maria Silva");
  const visitor = await Visitor.arrive(t);
  await visitor.bring(elsewhere);
  await visitor.follow("Play a stranger");
  const { alias } = await elsewhere.clearName();
  await visitor.press("Find an opponent");
  const { x, o } = await roomFound(
    (await newPlayer(server, "Ben")).findMatch({ rules: USUAL_RULES }),
  );
  assert.deepEqual(new Set([x.name, o.name]), new Set([alias, "Ben"]));
});

test("a mangled address has a page of its own, with a way home", async (t) => {
  const server = await Server.start(t);
  const visitor = await Visitor.arrive(t);
  assert.equal((await visitor.open(`${server.url}/x/abc`)).status(), 404);
  await visitor.sees("There is no such page", "h1");
  await visitor.follow("Start a game");
  await visitor.sees("Play a friend");
});
