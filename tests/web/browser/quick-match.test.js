// Looking for a stranger, every way in which a search ends, and the start of the game.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { aliasOf, attend, newPlayer, quickMatch, roomFound, USUAL_RULES } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { CACHING_BROWSER, strangers, takeTurns, TOP_ROW_WIN, Visitor } from "./visitor.js";

const SEARCHING = "Looking for an opponent";
const FORM = "You meet someone who has chosen the same game";

test("two strangers play a rated game, see their ratings, and move on", async (t) => {
  const server = await Server.start(t, "--public-names", "typed");
  const [ada, ben] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  await ada.open(server.url);
  await ada.follow("Play a stranger");
  await ada.sees("Game: Classic Change Clock: 10 min + 5 Change Each side has 10 min");
  assert.equal(await ada.page.getByText("The loser goes first").count(), 0);
  await ada.waitForStranger(server.url, { name: "Ada", rated: true });
  await ben.search(server.url, { name: "Ben", rated: true });

  await ada.sees(/Your turn\. Move within \d+ s, or the game is called off\./, ".status");
  await ben.sees(/Ada’s turn\. X has \d+ s to move, or the game is called off\./, ".status");
  assert.doesNotMatch(await ben.text(), /claim the win/);
  assert.equal(await ada.button("Hint").count(), 0);
  await ada.play(0);
  await ben.sees(/Move within \d+ s/, ".status");
  await ben.play(3);
  await eventually(() => ada.text(".status"), "Your turn.");
  await ada.sees("This game is rated.");

  // The first answers come before the game has been counted, or not at all.
  await ada.page.route("**/GetRatingChanges", (route) => route.fulfill({ json: {} }), { times: 1 });
  await ada.page.route("**/GetRatingChanges", (route) => route.abort(), { times: 1 });
  await takeTurns(ada, ben, TOP_ROW_WIN.slice(2));
  await ada.sees("You win! Your rating: 1500 → 1742? (+242)", ".status");
  await ada.sees("Your rating went from 1500 to 1742, and is provisional.", "[role=log]");
  await ben.sees(
    /Ada 1500 → 1742\? \(\+242\) You 1500 → 1258\? \(−242\) .*provisional.*Rematches are not rated/,
    ".ratings",
  );
  await inspect(ada, "rating-change");

  await ada.press("Unrated rematch");
  await ben.sees("Ada wants an unrated rematch.");
  await ben.press("Accept rematch");
  await ben.sees(/^Your turn\. Move within \d+ s/, ".status");
  assert.equal(await ben.button("New opponent").count(), 0);
  await ben.play(4);
  await ada.sees(/^Your turn\. Move within \d+ s/, ".status");
  await ben.page.reload();
  await ben.sees("You 1500 → 1258? (−242)", ".ratings");
  await ben.pressAndConfirm("Resign");

  await ben.follow("Leaderboard");
  // Neither has a name of their own: what they typed was for that room.
  const [first, second] = [await ada.storedPlayer(), await ben.storedPlayer()];
  await ben.sees(
    `No rank ${first.alias} 1742? provisional 1 No rank ${second.alias} (you) 1258? provisional 1`,
    "tbody",
  );
  await ben.sees("Your rating is 1258? after 1 game. Keep playing to get a rank.");

  await ada.pressAndConfirm("New opponent");
  await ada.sees(/Looking for an opponent.*The game is rated\./);
  await ben.page.goBack();
  await ben.sees("Ada has left.", ".status");
  const next = await roomFound(
    (await newPlayer(server, "Cy")).findMatch({ rules: USUAL_RULES, rated: true }),
  );
  await eventually(() => ada.page.url(), next.url);
  await ada.sees(/Ada.*Cy|Cy.*Ada/, ".scoreboard");
});

test("a search ends with Cancel, Back or a reload, and only a press starts one", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t, { reducedMotion: "no-preference" });
  await ada.open(server.url);
  await ada.waitForStranger(server.url);
  await ada.sees(/^0:(?!00)/, "[role=timer]");
  const animations = () => ada.page.evaluate(() => document.getAnimations().length);
  await eventually(animations, 1);
  await ada.page.emulateMedia({ reducedMotion: "reduce" });
  await eventually(animations, 0);

  const backAndForward = () => ada.page.goBack().then(() => ada.page.goForward());
  for (const leave of [() => ada.press("Cancel"), backAndForward, () => ada.page.reload()]) {
    const before = ada.timesCalled("FindMatch");
    await leave();
    await ada.sees(FORM);
    await eventually(() => ada.hasStream("FindMatch"), false);
    assert.equal(ada.timesCalled("FindMatch"), before);
    await ada.press("Find an opponent");
    await eventually(() => ada.hasStream("FindMatch"), true);
  }

  const room = await roomFound((await newPlayer(server)).findMatch({ rules: USUAL_RULES }));
  await eventually(() => ada.page.url(), room.url);
  await ada.page.goBack();
  await ada.sees("Play a friend");
  assert.equal(ada.timesCalled("FindMatch"), 4);
});

test("a search does not outlive its page in the back/forward cache", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t, { browser: CACHING_BROWSER });
  await ada.waitForStranger(server.url);
  await ada.page.evaluate(() => (window.isSamePage = true));
  await ada.open(`${server.url}/healthz`);

  const evaluate = await ada.returnToCachedPage();
  await eventually(() => evaluate("document.querySelector('h1')?.textContent"), "Play a stranger");
  assert.equal(await evaluate("window.isSamePage"), true);
});

test("the computer can be played instead, on the same board and with no clock", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t);
  await ada.open(`${server.url}/#/stranger`);
  await ada.sees(FORM);
  await inspect(ada, "stranger");
  await ada.waitForStranger(server.url, { game: "Four in a row", clock: "3 min + 2" });
  await ada.sees("Four in a row · 3 min + 2");
  await inspect(ada, "search");
  await ada.press("Play the computer instead");
  await ada.sees(/Pip.*Nino/, ".scoreboard");
  assert.equal(await ada.text(".game-summary b"), "Four in a row");
  assert.equal(await ada.page.locator(".clock").count(), 0);
  await eventually(() => ada.hasStream("FindMatch"), false);
});

test("a search in a second tab ends the first, which says so and can take it back", async (t) => {
  const server = await Server.start(t);
  const first = await Visitor.arrive(t);
  await first.waitForStranger(server.url);
  const second = await first.newTab();
  await second.search(server.url);
  await first.sees(/You are searching somewhere else.*another tab or on another device/);
  await inspect(first, "searching-elsewhere");
  await first.press("Search here instead");
  await second.sees("You are searching somewhere else");
  const room = await roomFound((await newPlayer(server)).findMatch({ rules: USUAL_RULES }));
  await eventually(() => first.page.url(), room.url);
});

test("a search outlasts a restart, and a hidden tab's title tells of the match", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t);
  await ada.waitForStranger(server.url);
  await ada.setHidden(true);
  await server.kill();
  await ada.sees(new RegExp(`${SEARCHING}.*Reconnecting…`));
  await server.revive();
  await eventually(() => ada.text("#connection"), "");

  const { o } = await roomFound((await newPlayer(server)).findMatch({ rules: USUAL_RULES }));
  await ada.seesTitle(`(1) Opponent found · Against ${o.name} · Noughts`);
  assert.ok(ada.timesCalled("FindMatch") > 1);
  const ids = ada.frames.flatMap(({ findMatch }) => findMatch?.requestId ?? []);
  assert.equal(new Set(ids).size, 1);
  await ada.setHidden(false);
  await ada.seesTitle(`(1) Your turn · Against ${o.name} · Noughts`);
  assert.equal(await ada.page.locator("#running-game").isVisible(), false);
});

test("with the server killed, Cancel and the computer still answer at once", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t);
  await ada.waitForStranger(server.url);
  await server.kill();
  await ada.press("Cancel");
  await ada.sees(FORM);
  await ada.press("Find an opponent");
  await ada.press("Play the computer instead");
  await ada.sees("Your search has ended.");
  await inspect(ada, "computer-instead");
  await server.revive();
  await ada.sees(/Pip.*Nino/, ".scoreboard");
  assert.equal(ada.timesCalled("GetRoom"), 0);
});

test("a match made for a cancelled search is called off, and one from another device is not", async (t) => {
  const server = await Server.start(t);
  const ben = await newPlayer(server, "Ben");
  const search = ben.findMatch({ rules: USUAL_RULES });
  await search.next();
  const ada = await Visitor.arrive(t, { withoutSockets: true });
  const banner = ada.page.locator("#running-game");
  // The server gets her search, but its answer is still on the way when she cancels.
  const holdAnswer = (route) => route.fetch().catch(() => "the server was killed first");
  await ada.page.route("**/FindMatch", holdAnswer, { times: 1 });
  await ada.search(server.url);
  const { id } = await roomFound(search);
  await server.kill();
  await ada.press("Cancel");
  await ada.sees(FORM);
  await server.revive();
  const closer = async () => (await ben.getRoom(id)).room.lastEvent.roomClosed?.mark;
  await eventually(closer, "MARK_O", 15_000);
  await ada.seesTitle("Play a stranger · Noughts");
  assert.equal(await banner.isVisible(), false);

  await ada.press("Find an opponent");
  await eventually(() => ada.hasStream("FindMatch"), true);
  await ada.press("Cancel");
  const searches = ada.timesCalled("FindMatch");
  const [elsewhere, cy] = [
    new Client(server.url, await ada.storedPlayer()),
    await newPlayer(server),
  ];
  await eventually(() => ada.hasStream("FindMatch"), false);
  await quickMatch(elsewhere, cy, { rules: { ...USUAL_RULES, pieces: 3 } });
  await ada.sees(`You were paired with ${await aliasOf(cy)}. Go to the game`, "#running-game");
  await ada.seesTitle("(1) Opponent found · Play a stranger · Noughts");
  await banner.waitFor();
  await inspect(ada, "paired-elsewhere");
  await ada.press("Hide");
  await banner.waitFor({ state: "hidden" });
  // The app has asked the server whose match it is, and has finished asking.
  await eventually(
    () => [ada.timesCalled("FindMatch"), ada.hasStream("FindMatch")],
    [searches + 1, false],
  );
  assert.equal(ada.timesCalled("CloseRoom"), 1);
});

test("a tab that has cancelled leaves another tab's match alone", async (t) => {
  const server = await Server.start(t);
  const first = await Visitor.arrive(t);
  await first.waitForStranger(server.url);
  await first.press("Cancel");
  const second = await first.newTab();
  await second.waitForStranger(server.url);
  await second.setHidden(true);
  await roomFound((await newPlayer(server)).findMatch({ rules: USUAL_RULES }));
  // The banner comes later than a tab begins to ask whose match it is.
  await first.page.locator("#running-game").waitFor();
  assert.deepEqual([first.timesCalled("FindMatch"), first.timesCalled("CloseRoom")], [1, 0]);
});

test("a running game shows its clock everywhere, and the search leads back to it", async (t) => {
  const server = await Server.start(t);
  const { ada, url, benPlays } = await strangers(t, server);
  await inspect(ada, "first-move");
  await ada.follow("Rules");
  await ada.sees(/^(0:\d\d|\d\.\d) Your turn against/, "#running-game");
  await ada.follow("Go to the game");
  await ada.play(4);
  assert.equal(await ada.page.locator("#running-game").isVisible(), false);
  await benPlays(0);

  await ada.follow("Noughts");
  await ada.sees(/^10:0[0-4] Your turn against|^9:\d\d Your turn against/, "#running-game");
  await inspect(ada, "running-game");
  await ada.follow("Play a stranger");
  await ada.sees("You already have a game going.", "#toast");
  assert.equal(ada.page.url(), url);
  await ada.open(`${server.url}/#/stranger`);
  await eventually(() => ada.page.url(), url);

  await ada.pressAndConfirm("Resign");
  await ada.press("New opponent");
  await ada.sees(SEARCHING);
  assert.equal(ada.timesCalled("FindMatch"), 2);
});

test("a game can be called off after the other has moved, and a third in a row brings a break", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t);
  for (const round of [1, 2, 3]) {
    const ben = await newPlayer(server);
    const search = ben.findMatch({ rules: USUAL_RULES });
    await search.next();
    await (round === 1 ? ada.search(server.url) : ada.press("New opponent"));
    await ben.makeMove(await roomFound(search), 4);
    await ada.seesBoard("....X....");
    await ada.pressAndConfirm("Call off");
    await ada.seesStatus("You called the game off.");
  }
  await ada.press("New opponent");
  await ada.sees(/A break from strangers.*You can search again in (9|10) minutes\./);
  await inspect(ada, "break-from-strangers");
  await ada.press("Play the computer instead");
  await ada.sees("Nino", ".scoreboard");
});

test("a stranger who leaves is counted down, and can then be claimed against", async (t) => {
  const server = await Server.startWithFakeClock(t);
  const { ada, ben, url, benPlays } = await strangers(t, server);
  const leave = await attend(t, ben, url);
  await ada.play(4);
  await benPlays(0);
  await ada.play(8);
  await ada.sees("Online");
  const place = await ada.page.getByRole("grid").boundingBox();
  leave();
  await ada.sees(/has left\. You can claim the win in \d\ds\./, ".status");
  assert.deepEqual(await ada.page.getByRole("grid").boundingBox(), place);
  assert.equal(await ada.button("Claim the win").count(), 0);
  await inspect(ada, "leaver");

  server.skip(61);
  // The stream opens again, and so tells the new time at once.
  await ada.setHidden(false);
  await ada.sees("has left. You can claim the win, or wait.", ".status");
  await ada.press("Claim the win");
  await ada.sees("stayed away too long. You win!", ".status");
});

test("a player who hides the tab or goes elsewhere in the app has not left", async (t) => {
  const server = await Server.start(t);
  const { ada, url, benPlays } = await strangers(t, server);
  await ada.play(4);
  await benPlays(0);
  await ada.seesBoard("O...X....");
  for (const lookAway of [() => ada.setHidden(true), () => ada.follow("Rules")]) {
    const earlier = ada.frames.length;
    await lookAway();
    await eventually(() => ada.frames.slice(earlier).some((it) => it.watchRoom?.presence), true);
    for await (const { presence } of server.stream("RoomService/WatchRoom", { roomId: url })) {
      assert.deepEqual([presence.xOnline, presence.claimableTime], [true, undefined]);
      break;
    }
    await ada.setHidden(false);
    await ada.sees(/Your turn/);
  }
});

test("at one's own pace a leaver is told of, and a game that ends unplayed is not rated", async (t) => {
  const server = await Server.start(t);
  const choices = { rules: {}, clock: "Your own pace", rated: true };
  const { ada, ben, url, room } = await strangers(t, server, choices);
  const leave = await attend(t, ben, url);
  await ada.sees("Online");
  leave();
  await ada.sees("has left.", ".side");
  await ben.resign(await room());
  await ada.sees("ended before both players had moved, so no rating has changed.", ".ratings");
  await inspect(ada, "not-rated");
  assert.ok(!ada.calls.includes("GetRatingChanges"));
  await ada.press("New opponent");
  await ada.sees(/Looking for an opponent.*The game is rated\./);
});

test("a game in which nobody moves is called off, and is not rated", async (t) => {
  const server = await Server.start(t, "--claim-after", "1s", "--close-after", "2s");
  const [ada, ben] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  await ada.waitForStranger(server.url, { rated: true });
  await ben.search(server.url, { rated: true });
  await ada.seesStatus("You did not move, so the game was called off.");
  await ben.seesStatus(
    `${(await ada.storedPlayer()).alias} did not move, so the game was called off.`,
  );
  await ben.sees(/Nobody wins or loses\..*no rating has changed/);
  assert.ok(!ben.calls.includes("GetRatingChanges"));
  await inspect(ben, "called-off");
  await ben.press("New opponent");
  await ben.sees(SEARCHING);
});
