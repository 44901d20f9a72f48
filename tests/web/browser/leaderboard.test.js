// The leaderboard, and the names on it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { aliasOf, newPlayer, ratedGame, roomFound } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const HOSTILE_NAME = "<img src=x onerror=f()>";

const names = ({ page }) => page.getByRole("rowheader").allTextContents();

test("a visitor reads each board's ratings, with names as text, and stays no player", async (t) => {
  const server = await Server.start(t, "--public-names", "typed");
  const [hostile, nameless] = [await newPlayer(server, HOSTILE_NAME), await newPlayer(server)];
  await ratedGame(hostile, nameless, { pieces: 3 });
  const custom = await ratedGame(nameless, hostile, { width: 5, height: 4, lineLength: 4 });

  const visitor = await Visitor.arrive(t);
  await visitor.open(server.url);
  await visitor.follow("Leaderboard");
  await visitor.sees("Nobody has played a rated game on this board yet.");
  await inspect(visitor, "leaderboard-empty");
  await visitor.follow("Three pieces, move anywhere");
  await eventually(() => names(visitor), [HOSTILE_NAME, await aliasOf(nameless)]);
  assert.equal(await visitor.page.locator("table img").count(), 0);
  assert.equal(await visitor.button("Show more").count(), 0);

  await visitor.open(custom.url);
  await visitor.sees("1500 → 1742? (+242)", ".ratings");
  await visitor.follow("Leaderboard");
  await visitor.sees("4 in a row on 5 × 4", "[aria-current]");
  assert.deepEqual(await names(visitor), [await aliasOf(nameless), HOSTILE_NAME]);

  for (const board of ["3x3-9", "nonsense"]) {
    await visitor.open(`${server.url}/#/leaderboard`);
    await visitor.sees("Nobody has played");
    await visitor.open(`${server.url}/#/leaderboard/${board}`);
    await visitor.sees("There is no such page");
  }
  assert.ok(!visitor.calls.includes("CreateGuest"));
});

test("a long list comes in pages, with the player's own entry, and aliases for names", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t);
  await ada.invite(server.url, "Ada");
  const adasClient = new Client(server.url, await ada.storedPlayer());
  const players = [await newPlayer(server, "W".repeat(24))];
  while (players.length < 51) players.push(await newPlayer(server, `Player ${players.length}`));
  // Twenty-five games at once; then she loses twice, which puts her last.
  const searches = players.slice(0, 50).map(async (player) => {
    const room = await roomFound(player.findMatch({ rated: true }));
    if (room.x.playerId === (await player.getMe()).player.id) await player.makeMove(room, 0);
    else {
      await eventually(async () => (await player.getRoom(room.id)).room.game.turn, "MARK_O");
      await player.resign(await player.makeMove((await player.getRoom(room.id)).room, 1));
    }
    await eventually(async () => (await player.ratingChanges(room.id)) !== undefined, true);
  });
  await Promise.all(searches);
  await ratedGame(players[50], adasClient);
  await ratedGame(players[50], adasClient);

  await ada.open(`${server.url}/#/leaderboard`);
  await ada.sees(/Your rating is \d+\? after 2 games\. Keep playing to get a rank\./);
  assert.equal((await names(ada)).length, 50);
  await inspect(ada, "leaderboard");
  await ada.press("Show more");
  const alias = await aliasOf(adasClient);
  await ada.sees(new RegExp(`^No rank ${alias} \\(you\\) \\d+\\? provisional 2$`), "tr.you");
  assert.doesNotMatch(await ada.text("tbody"), /Player \d|WWW/);
  assert.equal(await ada.page.evaluate(() => document.activeElement.sectionRowIndex), 50);
  assert.equal(await ada.button("Show more").count(), 0);
});

test("ranks are the server's: ties share one, and the player's own is told from any page", async (t) => {
  const server = await Server.start(t);
  const entry = (alias, rating, rank) => ({
    player: { id: alias, alias },
    rating,
    games: 30,
    rank,
  });
  const json = {
    entries: [entry("Ann", 1700, 1), entry("Bo", 1700, 1), entry("Cy", 1600, 3), entry("Di", 1900)],
    myEntry: entry("Ed", 1400, 60),
  };
  const visitor = await Visitor.arrive(t);
  await visitor.page.route("**/GetLeaderboard", (route) => route.fulfill({ json }));
  await visitor.open(`${server.url}/#/leaderboard`);
  await visitor.sees("1 Ann 1700 30 1 Bo 1700 30 3 Cy 1600 30 No rank Di 1900 30", "tbody");
  await visitor.sees(/You are number 60\..*To get a rank, play rated games/);
  await inspect(visitor, "leaderboard-ranks");
});
