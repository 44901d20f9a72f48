// Every screen, at both sizes and in both color schemes; the keyboard; the screen reader.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { DESKTOP, takeTurns, TOP_ROW_WIN, Visitor } from "./visitor.js";

test("the screens outside a game fit, and axe finds nothing on them", async (t) => {
  const server = await Server.start(t, "--max-spectators", "0");
  const host = await guest(server);
  const [open, full] = [await host.invite(), await host.invite()];
  await (await guest(server)).accept(full.id);
  const visitor = await Visitor.arrive(t);
  for (const [screen, path, words] of [
    ["home", "", "Granny Quelonia"],
    ["computer", "#/computer/nino", "Play Nino"],
    ["invite", "#/invite", "Create invite"],
    ["shared", "#/shared", "Who plays O?"],
    ["rules", "#/rules", "Common mistakes"],
    ["no-games", "#/games", "no games under way"],
    ["join", `r/${open.id}`, "invites you"],
    ["no-place", `r/${full.id}`, "cannot be watched"],
    ["no-room", "r/nothing", "no such room"],
  ]) {
    await visitor.open(`${server.url}/${path}`);
    await visitor.sees(words);
    await inspect(visitor, screen);
  }
});

test("the screens of a game fit, and axe finds nothing on them", async (t) => {
  const server = await Server.start(t, "--claim-after", "1s");
  const [host, friend, spectator] = [
    await Visitor.arrive(t),
    await Visitor.arrive(t),
    await Visitor.arrive(t),
  ];
  const link = await host.invite(server.url, "Ada", "Marlow");
  await inspect(host, "waiting");
  await friend.join(link, "W".repeat(24), "Juniper");
  await spectator.open(link);
  await takeTurns(host, friend, TOP_ROW_WIN.slice(0, 3));
  await host.sees("Claim the win");
  await inspect(host, "claim");
  await friend.play(4);
  await host.press("Resign");
  await inspect(host, "confirm");
  await host.press("Keep playing");
  await host.play(2);
  await friend.press("Rematch");
  await host.sees("wants a rematch");
  await inspect(host, "rematch");
  await spectator.sees("Replay game 1");
  await inspect(spectator, "watching");

  await host.page.getByRole("button", { name: "Replay game 1" }).click();
  await host.page.getByRole("slider").fill("4");
  await inspect(host, "replay");
  await host.press("Close");
  await host.invite(server.url);
  await host.follow("Games");
  await host.sees(/wants a rematch.*Your invite/);
  await inspect(host, "games");
  await host.follow("Noughts");
  await host.sees("Granny Quelonia");
  await inspect(host, "home-with-games");

  await friend.pressAndConfirm("Close room");
  await friend.sees("Final score");
  await inspect(friend, "closed");
  await server.kill();
  await host.sees("Reconnecting…");
  await inspect(host, "reconnecting");
});

test("a game can be played by keyboard alone, and is announced", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const room = await host.invite();
  const friend = await Visitor.arrive(t, { viewport: DESKTOP });
  const { keyboard } = friend.page;
  const focused = () => friend.focused();
  const press = (...keys) => friend.pressKeys(...keys);
  const hears = (words) => friend.sees(words, "[role=log]");

  await friend.open(room.url);
  await friend.sees("invites you");
  await press("Tab", "Tab", "Tab", "Tab", "Tab", "ArrowRight", "Tab");
  await keyboard.type("Ben\n");
  await eventually(focused, /^Against .Ada.$/);
  assert.match(await friend.page.locator(".seat.o img").getAttribute("src"), /art\/tansy.svg$/);
  assert.ok(await friend.page.getByRole("grid", { name: "Board, 3 by 3" }).isVisible());

  await press("Tab");
  assert.equal(await focused(), "Empty, row 2, column 2");
  await host.play(room.id, 4);
  await hears("Ada played X at row 2, column 2. Your turn.");
  assert.equal(await focused(), "X, row 2, column 2");
  await press("ArrowUp", "ArrowUp", "End", "ArrowRight", "Enter");
  await hears("You played O at row 1, column 3. Ada’s turn.");
  await host.play(room.id, 0);
  await hears("Ada played X at row 1, column 1. Your turn.");
  await press("ArrowDown", "Home", "Space");
  await friend.seesBoard("X.OOX....");

  await press("Tab", "Enter");
  await eventually(focused, "Keep playing");
  await press("Escape");
  await eventually(focused, "Resign");
  await press("Enter", "Tab");
  await press("Enter");
  await hears("You resigned. Ada wins! Wins 0 · Cat’s games 0 · Losses 1.");
  await eventually(focused, "Rematch");
  await press("Enter");
  await eventually(focused, "Withdraw offer");
  await host.call("RoomService/OfferRematch", { roomId: room.id });
  await hears("Game 2 begins. Your turn.");
  assert.equal(await focused(), "Empty, row 2, column 1");
});

test("marks draw themselves, unless motion is reduced", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, { reducedMotion: "no-preference" });
  await both.open(`${server.url}/#/shared`);
  await both.press("Start game");
  await both.play(4);
  const animation = () =>
    both
      .square(4)
      .locator("path")
      .first()
      .evaluate((path) => getComputedStyle(path).animationName);
  assert.equal(await animation(), "draw");
  await both.page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await animation(), "none");
});
