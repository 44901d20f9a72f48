// Choosing a game, and playing with three pieces.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { takeTurns, TOP_ROW_WIN, Visitor } from "./visitor.js";

/** Leaves `XOOOXX...`, with X to move. */
const ALL_SIX_DOWN = [0, 1, 4, 2, 5, 3];

test("the host chooses a game, and the friend, a spectator and the list all name it", async (t) => {
  const server = await Server.start(t);
  const [host, friend] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  const words = "Four in a row Make a line of 4 on a 7 × 6 board.";
  await host.open(`${server.url}/#/invite`);
  await host.sees("Game: Classic");
  await host.chooseGame("Four in a row");
  await host.press("Create invite");
  await host.sees(words, ".invitation");
  const link = host.page.url();

  await friend.open(link);
  await friend.sees(words);
  await friend.press("Join game");
  await host.play(3);
  await friend.seesBoard("...X".padEnd(42, "."));
  await host.follow("Games");
  await host.sees("Four in a row", ".room-list");

  const spectator = await Visitor.arrive(t);
  await spectator.open(link);
  await spectator.sees(`You are watching. ${words}`);
});

test("a size of one's own is checked, and putting it right loses nothing", async (t) => {
  const server = await Server.start(t);
  const player = await Visitor.arrive(t);
  const field = (name) => player.page.getByRole("spinbutton", { name });
  await player.open(`${server.url}/#/computer/scribble`);
  await player.page.getByLabel("Your name").fill("Ada");
  await player.chooseGame("Your own size");
  for (const [sizes, culprit, message] of [
    [["20", "4", "4"], "Width", "The width must be a whole number from 3 to 19."],
    [["6", "", "4"], "Height", "The height must be a whole number from 3 to 19."],
    [["6", "4.5", "4"], "Height", "The height must be a whole number from 3 to 19."],
    [["3", "3", "4"], "Line", "The line must be 3, to fit on the board."],
    [["6", "4", "7"], "Line", "The line must be a whole number from 3 to 6, to fit on the board."],
  ]) {
    for (const name of ["Width", "Height", "Line"]) await field(name).fill(sizes.shift());
    await player.press("Start game");
    await player.sees(message, ".problem");
    assert.equal(await field(culprit).and(player.page.locator(":focus[aria-invalid]")).count(), 1);
  }
  await inspect(player, "choose-game");

  await field("Line").fill("5");
  await player.press("Start game");
  await player.page.getByRole("grid", { name: "Board, 6 by 4" }).waitFor();
  await player.sees("5 in a row on 6 × 4");
  await player.sees("Ada", ".seat.x");
});

test("the loser goes first, if that is switched on", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t);
  await both.open(`${server.url}/#/shared`);
  await both.page.getByLabel("X’s name").fill("Ada");
  await both.chooseGame("Classic");
  await both.page.getByRole("switch", { name: "The loser goes first" }).check();
  await both.press("Start game");
  await both.sees("Classic · the loser goes first", ".side");
  await both.pressAndConfirm("Resign");
  await both.press("Play again");
  await both.seesStatus("Ada’s turn.");
  await takeTurns(both, both, TOP_ROW_WIN);
  await both.seesStatus("Ada wins!");
});

test("a piece is picked, shows where one step takes it, and moves", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, { hasTouch: true });
  const reach = () => both.squaresThatAre(".destination");
  await both.open(`${server.url}/#/shared`);
  await both.chooseGame("Three pieces, one step");
  await both.press("Start game");
  await both.sees("3 pieces left to put down.", ".status");
  await takeTurns(both, both, ALL_SIX_DOWN);
  await both.sees("Pick a piece, then where it goes.", ".status");
  // The piece in the corner is hemmed in, and no square is open until a piece is picked.
  await eventually(() => both.squaresThatAre("[aria-disabled=false]"), [4, 5]);

  await both.square(5).tap();
  assert.deepEqual(await reach(), [8]);
  await both.square(7).tap({ force: true });
  await both.sees("That is too far.", "#toast");
  await both.takeInTheScreen();
  await both.square(5).tap();
  assert.deepEqual(await reach(), []);
  await both.takeInTheScreen();
  await both.square(5).tap();
  await both.square(4).tap();
  assert.deepEqual(await reach(), [6, 7, 8]);
  await inspect(both, "three-pieces");
  await both.square(7).tap();
  await both.seesBoard("XOOO.X.X.");
  await both.sees("moved X from row 2, column 2 to row 3, column 2.", "[role=log]");
  assert.equal(both.timesCalled("MakeMove"), 7);
});

test("pieces move by keyboard, and a repetition ends the game and replays", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t);
  const thereAndBack = [[0, 6], [3, 8], [6, 0], [8, 3]]; // prettier-ignore
  const moves = [...ALL_SIX_DOWN, ...thereAndBack, ...thereAndBack.slice(0, -1)];
  await both.openSharedGame(server, { pieces: 3 }, moves);
  await both.square(2).focus();
  await both.pressKeys("Enter", "Escape");
  assert.deepEqual(await both.squaresThatAre("[aria-pressed=true]"), []);
  await both.pressKeys("ArrowDown", "ArrowDown", "Space");
  await both.sees("It can go to row 2, column 1, row 3, column 1, or row 3", "[role=log]");
  await both.pressKeys("ArrowUp", "Home");
  assert.equal(await both.focused(), "Empty, row 2, column 1, in reach");
  await both.pressKeys("Enter");
  await both.seesStatus("The same board three times. Cat’s game!");

  await both.page.getByRole("button", { name: "Replay game 1" }).click();
  await both.page.getByRole("slider").fill("7");
  await both.seesBoard(".OOOXXX..", "dialog");
  await both.sees("Move 7 of 14. Ada moved X from row 1, column 1 to row 3, column 1.", "dialog");
});
