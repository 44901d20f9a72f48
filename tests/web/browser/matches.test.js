// Series, private rooms, a backend's matches, and a site that has turned things off.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { backendOf, KEY_FLAGS, member, newPlayer, playOut } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { takeTurns, TOP_ROW_WIN, Visitor } from "./visitor.js";

test("an invite can be first to two and private", async (t) => {
  const server = await Server.start(t);
  const [ada, ben, late] = [
    await Visitor.arrive(t),
    await Visitor.arrive(t),
    await Visitor.arrive(t),
  ];
  await ada.open(`${server.url}/#/invite`);
  await ada.page.getByText(/^Games:/).click();
  await ada.page.getByRole("radio", { name: "First to 2 wins" }).check();
  await ada.page.getByRole("switch", { name: "Private" }).check();
  await inspect(ada, "invite-series");
  await ada.takeSeat("Create invite", "Ada");
  const link = await ada.page.getByLabel("Link to this room").inputValue();
  await late.open(link);
  await late.sees("The first to win 2 games wins the match. This room is private.");
  await ben.join(link);
  await late.sees("A private room opens only for its players.");

  await takeTurns(ada, ben, TOP_ROW_WIN);
  await ada.press("Next game");
  await ben.sees(/Ada is ready\. Next game in \d+s\./, ".status-detail");
  assert.doesNotMatch(await ben.text("main"), /Close room|Rematch|watch/);
  await inspect(ben, "series-pause");
  await ben.press("Next game");
  await ben.seesStatus("Your turn.");
  await ada.page.reload();
  await ada.pressAndConfirm("Leave match");
  await ben.sees("You won the match!", ".status-detail");
  await ben.button("Rematch").waitFor();
});

test("on a closed site a member comes by a code, plays their match and sees their record", async (t) => {
  const off = "--disable=guests,invites,quick-match,leaderboard,coach";
  const server = await Server.start(
    t,
    ...KEY_FLAGS,
    off,
    "--room-link=https://site.example/jogo/{id}",
  );
  const [backend, ben, ana] = [
    backendOf(server),
    await member(server, "Ben"),
    await Visitor.arrive(t),
  ];
  await member(server, "Ana", { nameLocked: true });
  await ana.open(server.url);
  await ana.sees("Ask whoever runs it for a code");
  assert.doesNotMatch(await ana.text("main"), /Play the computer/);

  const terms = { rated: true, series: { wins: 1 }, turnLimit: "1800s" };
  const { id } = await backend.createMatch({
    xPlayerId: "ext:Ana",
    oPlayerId: "ext:Ben",
    ...terms,
  });
  await ana.open((await backend.moderate("RecoverPlayer", { playerId: "ext:Ana" })).url);
  await ana.press("Yes, this link is mine");
  await ana.sees("Play the computer");
  assert.doesNotMatch(await ana.text("main"), /Invite a friend|stranger|Leaderboard/);
  await ana.follow(/Against .Ben/);
  await ana.sees(/Move within .*, or you lose the match\./, ".status-detail");
  await inspect(ana, "match");
  await ana.play(4);
  await ana.sees(/Ben has .* to move\./);
  await ben.makeMove((await ben.getRoom(id)).room, 0);
  await backend.moderate("RenamePlayer", { playerId: "ext:Ben", name: "Gil" });
  await ana.sees("Gil", ".seat.o");
  await ana.press("Let others watch");
  assert.equal(
    await ana.page.getByLabel("Link to this room").inputValue(),
    `https://site.example/jogo/${id}`,
  );
  await ana.press("Close");
  await backend.moderate("EndGame", { roomId: id, winner: "MARK_X" });
  await ana.seesStatus("A moderator decided the game. You win!");
  await ana.sees(/You won the match! Your rating/, ".status-detail");
  assert.doesNotMatch(await ana.text("main"), /Review|Leaderboard/);
  await inspect(ana, "match-won");

  await ana.open(`${server.url}/#/player`);
  await ana.sees(/You play as Ana\..*Your record Wins 1 · .* Classic · in a match/);
  await inspect(ana, "record");
  await ana.open(`${server.url}/#/invite`);
  await ana.sees("There is no such page");
  await ana.open(`${server.url}/#/games`);
  await backend.moderate("SuspendPlayer", { playerId: "ext:Ana" });
  await ana.sees("suspended");
});

test("a player signs out their other devices, and plays on in this one", async (t) => {
  const server = await Server.start(t);
  const [elsewhere, ben, ada] = [
    await newPlayer(server, "Ada"),
    await newPlayer(server),
    await Visitor.arrive(t),
  ];
  await ada.bring(elsewhere);
  await ada.follow("Your player");
  await ada.pressAndConfirm("Sign out the others");
  await ada.sees("Only this device has your player now.");
  await assert.rejects(elsewhere.getMe(), { reason: "TOKEN_INVALID" });
  await eventually(() => ada.text("#warnings"), "");

  const here = new Client(server.url, { token: (await ada.storedPlayer()).token });
  await playOut(await ben.acceptInvite((await here.createInvite()).id), here, ben, [4, 0]);
  await ada.seesTitle("(1) Your turn · Your player · Noughts");
});
