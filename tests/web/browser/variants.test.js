// Gravity, Ultimate and vanishing marks, on a small phone and by keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const PHONE = { hasTouch: true, viewport: { width: 320, height: 568 } };
const MIDDLE_BOARD = [30, 31, 32, 39, 40, 41, 48, 49, 50];
const TOP_RIGHT_BOARD = [6, 7, 8, 15, 16, 17, 24, 25, 26];
/** O keeps sending X back to the middle board, whose top row X then takes. */
const MIDDLE_BOARD_WON = [30, 10, 31, 13, 32];

const seesSquares = (visitor, selector, squares, board) =>
  eventually(() => visitor.squaresThatAre(selector, board), squares);

test("a mark falls from wherever its column is pressed, for the friend too", async (t) => {
  const server = await Server.start(t);
  const [host, friend] = [await Visitor.arrive(t), await Visitor.arrive(t, PHONE)];
  await host.open(`${server.url}/#/invite`);
  await host.chooseGame("Four in a row, falling");
  await host.press("Create invite");
  await host.sees("Marks fall to the bottom of their column.", ".invitation");
  await friend.join(host.page.url());
  await host.play(3);
  await friend.seesBoard(`${".".repeat(38)}X...`);
  await seesSquares(friend, ".destination", [31, 35, 36, 37, 39, 40, 41]);
  await inspect(friend, "gravity");

  await friend.square(38).focus();
  await friend.pressKeys("Enter");
  await host.seesBoard(`${".".repeat(31)}O......X...`);
  await host.sees("played O at row 5, column 4.", "[role=log]");
});

test("a size of one's own can have gravity", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t);
  await both.open(`${server.url}/#/shared`);
  await both.chooseGame("Your own size");
  await both.page.getByRole("switch", { name: "Marks fall" }).check();
  await both.press("Start game");
  await both.sees("4 in a row, falling, on 5 × 5", ".side");
  await both.play(0);
  await both.seesBoard(`${".".repeat(20)}X....`);
});

test("Ultimate shows the open board, refuses any other, and marks a won one", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, PHONE);
  await both.openSharedGame(server, { ultimate: true }, MIDDLE_BOARD_WON.slice(0, -1));
  await both.sees("Play in the middle board.", ".status");
  await seesSquares(both, "[aria-disabled=false]", MIDDLE_BOARD.slice(2));
  await both.takeInTheScreen();
  await both.square(0).tap({ force: true });
  await both.sees("Not here", ".aim-pad");
  await both.square(32).tap();
  await both.page.getByRole("button", { name: "Play here" }).click();
  await both.sees("X wins the middle board.", "[role=log]");
  await seesSquares(both, "[aria-disabled=false]", TOP_RIGHT_BOARD);
  assert.equal(await both.page.locator(".board .open-boards rect").count(), 1);
  await inspect(both, "ultimate");

  await both.square(40).focus();
  assert.equal(await both.focused(), "Empty, row 5, column 5, in a small board that X won");
  await both.pressKeys("Enter");
  await both.sees("You can play only where the board is yellow.", "#toast");
  await both.pressKeys("ArrowUp", "ArrowUp", "ArrowUp", "End", "ArrowLeft", "Enter");
  await both.sees("Play in any yellow board.", ".status");
  assert.equal(await both.page.locator(".board .open-boards rect").count(), 8);

  await both.pressAndConfirm("Resign");
  await both.page.getByRole("button", { name: "Replay game 1" }).click();
  const wonBoards = () => both.page.locator("dialog .ultimate .mark").count();
  await both.page.getByRole("slider").fill("5");
  await eventually(wonBoards, 1);
  await both.page.getByRole("slider").fill("4");
  await eventually(wonBoards, 0);
  assert.equal(await both.page.locator("dialog .open-boards rect").count(), 1);
});

test("the mark that vanishes next looks it, and keeps its square until then", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, PHONE);
  await both.openSharedGame(server, { pieces: 3, movement: "MOVEMENT_VANISH" }, [0, 1, 4, 6, 7, 5]);
  await seesSquares(both, ".fading", [0]);
  await both.press("Hint");
  await both.sees(/^Play /, ".advice");
  await inspect(both, "vanishing");
  await both.takeInTheScreen();
  await both.square(0).tap({ force: true });
  await both.sees("That square is taken until the mark has gone.", "#toast");
  await both.square(8).tap();
  await both.seesBoard(".O..XOOXX");
  await both.sees("The mark at row 1, column 1 is gone.", "[role=log]");
  await seesSquares(both, ".fading", [1]);
});

test("the review of a lost game opens on the move that lost it", async (t) => {
  const server = await Server.start(t);
  const [winner, loser] = [await guest(server), await Visitor.arrive(t, PHONE)];
  const { id, url } = await winner.invite({ rules: { gravity: true } });
  await loser.join(url);
  for (const [hers, his] of [
    [38, 31],
    [37, 30],
    [39, 40],
  ]) {
    await winner.play(id, hers);
    await loser.seesStatus("Your turn.");
    await loser.play(his);
    await loser.seesStatus("Ada’s turn.");
  }
  await winner.play(id, 36);
  await loser.press("Review game");
  await loser.sees("Move 4 of 7.", ".replay-caption");
  await loser.sees(/^The move that lost · Allowed a fork .*column [25]/, ".comment");
  await loser.sees("The coach found 1 mistake in your moves.", ".verdict");
  await inspect(loser, "review-gravity");
});

test("the review of a game that was lost from the start says so", async (t) => {
  const server = await Server.start(t);
  const [winner, loser] = [await guest(server), await Visitor.arrive(t, PHONE)];
  const { id, url } = await winner.invite({ rules: { pieces: 3, movement: "MOVEMENT_VANISH" } });
  await loser.join(url);
  await winner.play(id, 1);
  await loser.seesStatus("Your turn.");
  await loser.play(4);
  await loser.seesStatus("Ada’s turn.");
  await loser.pressAndConfirm("Resign");
  await loser.press("Review game");
  await loser.sees("Move 2 of 2.", ".replay-caption");
  await loser.sees("No move could stop X from forcing a win.", ".comment");
  await loser.sees("could force a win from the start", ".verdict");
});
