// Games with clocks, and offers of a draw.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, timeLeft } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { takeTurns, timedGame, twoPlayers, Visitor } from "./visitor.js";

const HOUR = 3600 * 1000;

const secondsOn = (face) => face.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
const boardPlace = ({ page }) => page.getByRole("grid").boundingBox();

test("a timed game has offers that are declined, lapse and are accepted", async (t) => {
  const server = await Server.start(t);
  const [ada, ben, spectator] = [
    await Visitor.arrive(t),
    await Visitor.arrive(t, { viewport: { width: 320, height: 640 } }),
    await Visitor.arrive(t),
  ];
  const longName = "W".repeat(24);
  await ada.open(`${server.url}/#/invite`);
  await ada.chooseClock("10 min + 5");
  await inspect(ada, "choose-clock");
  await ada.takeSeat("Create invite", longName);
  const link = await ada.page.getByLabel("Link to this room").inputValue();
  await ben.open(link);
  await ben.sees(/Classic · 10 min \+ 5 .* Each side has 10 min, and gains 5 s with each move\./);
  await ben.takeSeat("Join game", "Ben");
  await spectator.open(link);
  await spectator.sees("10:00 10:00", ".clock");
  await ben.sees("Against");
  const firstPlace = await boardPlace(ben);
  await ada.play(4);
  await ben.seesTitle(/^\(1\) Your turn/);
  await ben.seesStatus("Your turn.");
  assert.deepEqual(await boardPlace(ben), firstPlace);
  await ben.play(0);
  await spectator.sees("10:05", ".seat.o .clock");
  await eventually(async () => secondsOn(await spectator.clock("x")) < 605, true);

  // At the end of the page, even what is under the board could move it.
  await ben.seesStatus(`${longName}’s turn.`);
  await ben.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  const place = await boardPlace(ben);
  await ada.press("Offer draw");
  await ada.sees("You cannot take it back.", "dialog");
  await ada.press("Keep playing");
  assert.ok(!ada.calls.includes("OfferDraw"));
  await ada.pressAndConfirm("Offer draw");
  await ada.sees("You offered a draw.", ".status");
  await ben.sees(`${longName} offers a draw.`, "[role=log]");
  await ben.seesTitle(`(1) Draw? · Against ${longName} · Noughts`);
  await spectator.sees("offers a draw.", ".status");
  assert.equal(await spectator.text(".actions"), "");
  assert.deepEqual(await boardPlace(ben), place);

  await ben.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  const placeAtEnd = await boardPlace(ben);
  await ben.press("Decline");
  await ada.sees("Ben said no to a draw.", ".status");
  await ben.sees("You said no to a draw.", ".status");
  assert.deepEqual(await boardPlace(ben), placeAtEnd);

  await ada.play(8);
  await eventually(() => ada.text(".status"), "Ben’s turn.");
  await ada.pressAndConfirm("Offer draw");
  await ben.sees("Accept draw");
  await inspect(ben, "draw-offer");
  await ben.play(2);
  await ada.sees("Your turn. No draw: Ben played on.", ".status");

  await ada.follow("Games");
  await ben.seesBoard("O.O.X...X");
  await ben.sees(/^Resign Offer draw$/, ".actions");
  await ben.pressAndConfirm("Offer draw");
  await ada.follow(/offers a draw\. Classic · 10.min.\+.5/);
  await ada.press("Accept draw");
  for (const visitor of [ada, ben, spectator]) {
    await visitor.seesStatus("A draw was agreed. Cat’s game!");
  }
  assert.equal(await ada.page.locator(".clock.running").count(), 0);
});

test("a clock keeps the server's time, however the device's is set", async (t) => {
  const server = await Server.start(t);
  const { ada, ben, room, adaPlays } = await timedGame(t, server, { initial: "86400s" });
  await ben.sees("24:00:00 24:00:00", ".clock");
  await ben.sees("Classic · 24 h + 0");
  await ben.page.clock.setSystemTime(Date.now() + 5 * HOUR);
  await ben.page.reload();
  await adaPlays(4);
  await ben.play(0);
  await ben.seesStatus("Ada’s turn.");
  const { game } = await room();

  async function checkTicks() {
    const face = await ben.clock("x");
    await eventually(async () => (await ben.clock("x")) !== face, true);
    const shown = secondsOn(await ben.clock("x"));
    const error = Math.abs(shown - timeLeft(game, "MARK_X", ada.serverNow()) / 1000);
    assert.ok(error < 600, `the clock is ${error} seconds out`);
  }
  await checkTicks();
  // From here on no message can put the time right.
  await server.kill();
  await ben.page.clock.setSystemTime(Date.now() - 3 * HOUR);
  await checkTicks();
  await ben.page.clock.setSystemTime(Date.now() + 9 * HOUR);
  await checkTicks();
  assert.equal(await ben.clock("o"), "24:00:00");
});

test("a clock runs out, on a device that is hours wrong and in a hidden tab", async (t) => {
  const server = await Server.start(t);
  const { ben, adaPlays } = await timedGame(t, server, { initial: "2.500s" });
  await ben.page.clock.setSystemTime(Date.now() - 7 * HOUR);
  await ben.page.reload();
  await ben.sees("2.5 2.5", ".clock");
  await adaPlays(4);
  // Hidden before Ada's clock starts, so that the end cannot come while the tab is seen.
  await ben.setHidden(true);
  await ben.play(0);
  await ben.seesStatus("Ada ran out of time. You win!");
  await ben.seesTitle("(1) Game over · Against Ada · Noughts");
  await ben.setHidden(false);
  await ben.sees("0.0 2.5", ".clock");
  await inspect(ben, "timeout");
});

test("a clock keeps its streams' time when the server's wall clock steps back", async (t) => {
  const server = await Server.startWithFakeClock(t, "--outage-after=2s");
  const { ben, adaPlays } = await timedGame(t, server, { initial: "600s" });
  await adaPlays(4);
  await ben.play(0);
  await ben.seesStatus("Ada’s turn.");
  server.skip(-3600);
  const release = await ben.hold("Watch*");
  await ben.page.reload();
  await ben.sees("… 10:00", ".clock");
  release();
  await ben.sees(/^9:\d\d/, ".clock");
  const face = await ben.clock("x");
  await eventually(async () => secondsOn(await ben.clock("x")) < secondsOn(face), true);
});

test("a host is told what a clock means, and theirs waits while they are away", async (t) => {
  const server = await Server.start(t);
  const [ada, ben] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  await ada.open(`${server.url}/#/invite`);
  await ada.chooseClock("3 min + 2");
  await ada.takeSeat("Create invite", "Ada");
  await ada.sees(/If your time runs out, you lose\..*No clock runs until you have both moved\./);
  await ben.join(ada.page.url());
  await ada.play(4);
  await ada.sees(/If yours runs out, you lose\..*your clock waits until you look at this game/);
  await inspect(ada, "timed-invite");
  await ben.sees("Online");
  await ada.setHidden(true);
  await ben.sees("Ada has left.");
  await ben.play(0);
  await ben.sees("Ada’s turn. Ada’s clock waits until they come back.", ".status");
  await ben.sees("If Ada does not move, you can claim the win in");
  await inspect(ben, "clock-waits");
  await ada.setHidden(false);
  await ben.page.locator(".seat.x .clock.running").waitFor();
  assert.equal(await ben.text(".status"), "Ada’s turn.");
});

test("running out of time is a draw when the other side has no line left", async (t) => {
  const server = await Server.startWithFakeClock(t);
  const { ada, ben, room, adaPlays } = await timedGame(t, server, { initial: "600s" });
  for (const [x, o] of [
    [0, 1],
    [2, 4],
    [3, 5],
    [7, 6],
  ]) {
    await adaPlays(x);
    await ben.play(o);
    await eventually(async () => (await room()).game.turn, "MARK_X");
  }
  server.skip(610);
  await assert.rejects(ada.makeMove(await room(), 8));
  const words = "Ada ran out of time, but the other side had no line left to make. Cat’s game!";
  await ben.seesStatus(words);
  await ben.sees(words, ".history");
});

test("offers stop at three, but agreeing never does, even across a move", async (t) => {
  const server = await Server.start(t);
  const { ada, ben, room, adaPlays } = await timedGame(t, server, { initial: "600s" });
  const other = new Client(server.url, await ben.storedPlayer());
  await adaPlays(4);
  await ben.play(0);
  await ben.sees("Resign Offer draw", ".actions");
  // Ben's other device uses up his offers while this one, made the fourth, is on its way.
  const releaseFourth = await ben.hold("OfferDraw");
  await ben.pressAndConfirm("Offer draw");
  for (let count = 0; count < 3; count++)
    await ada.declineDraw(await other.offerDraw(await room()));
  await releaseFourth();
  await ben.sees("You have asked three times.", "#toast");
  await ben.sees(/^Resign$/, ".actions");

  await ada.offerDraw(await room());
  const release = await ben.hold("OfferDraw");
  await ben.press("Accept draw");
  await adaPlays(8);
  release();
  await ben.seesStatus("A draw was agreed. Cat’s game!");

  for (let count = 0; count < 3; count++) {
    await ben.press("Rematch");
    await ben.sees("You offered a rematch.");
    // The log still has those words from the round before.
    await ben.sees("Withdraw offer", ".actions");
    await ada.declineRematch(await room());
    await ben.sees("Ada said no to a rematch.");
  }
  await ben.sees(/^Review game Close room$/, ".actions");
  await ada.offerRematch(await room());
  await ben.press("Accept rematch");
  await ben.seesStatus("Your turn.");
});

test("an offer that crosses a move leaves the mark on the board", async (t) => {
  const server = await Server.start(t);
  const { host, friend } = await twoPlayers(t, server.url);
  await takeTurns(host, friend, [4, 0]);
  const release = await host.hold("MakeMove");
  await host.play(8);
  await friend.pressAndConfirm("Offer draw");
  await host.sees("Ben offers a draw.", ".status");
  assert.equal(await host.board(), "O...X...X");
  release();
  await friend.sees("No draw: Ada played on.", ".status");
});

test("neither the computer nor a shared device has clocks or offers", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t);
  for (const path of ["computer/nino", "shared"]) {
    await both.open(`${server.url}/#/${path}`);
    await both.sees("Game: Classic");
    assert.doesNotMatch(await both.text(), /clock/i);
  }
  await both.openSharedGame(server, {}, [4, 0]);
  assert.equal(await both.text(".actions"), "Hint Resign Stop");
});
