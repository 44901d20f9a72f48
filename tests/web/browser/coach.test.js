// Hints during a game, and reviews after it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const FIVE_IN_A_ROW = { width: 15, height: 15, lineLength: 5 };

const seesSuggested = (visitor, squares, board) =>
  eventually(() => visitor.squaresThatAre(".suggested", board), squares);

const failOnce = (visitor, method) =>
  visitor.page.route(`**/${method}`, (route) => route.abort(), { times: 1 });

test("a hint is shown and marked, can be asked for again, and goes with its board", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t);
  const { client, room } = await both.openSharedGame(server, {}, [0, 4, 1]);
  await failOnce(both, "Analyze");
  await both.press("Hint");
  await both.sees(/The coach did not answer\..*try again/, ".advice");

  await both.press("Hint");
  const { advice } = await client.analyze({ board: room.game.board, turn: "MARK_O" });
  await both.sees(advice, ".advice");
  await seesSuggested(both, [2]);
  await inspect(both, "hint");
  await both.play(2);
  await both.seesStatus("Ada’s turn.");
  assert.equal(await both.text(".advice"), "");
  await seesSuggested(both, []);

  const release = await both.hold("Analyze");
  await both.press("Hint");
  await both.sees("The coach is thinking…", ".advice");
  const givenUp = both.page.waitForEvent("requestfailed", (call) => /Analyze/.test(call.url()));
  await client.makeMove((await client.getRoom(room.id)).room, 6);
  await givenUp;
  release();
  await both.seesStatus("Ben’s turn.");
  assert.equal(await both.text(".advice"), "");
  await both.press("Hint");
  await seesSuggested(both, [3]);
});

test("against the computer the player gets hints, and a spectator does not", async (t) => {
  const server = await Server.start(t);
  const [player, spectator] = [await Visitor.arrive(t), await Visitor.arrive(t)];
  await player.open(`${server.url}/#/computer/nino`);
  await player.chooseGame("Five in a row");
  await player.press("Start game");
  await player.play(112);
  await player.seesBoard(/O/);
  await player.press("Hint");
  await player.sees(/row \d+, column \d+/, ".advice");
  const [place] = (await player.text(".advice")).match(/row \d+, column \d+/);
  assert.ok(await player.button(`Empty, ${place}, the hint`).isVisible());
  await inspect(player, "hint-big");

  await spectator.open(player.page.url());
  await spectator.sees("You are watching.");
  assert.equal(await spectator.button("Hint").count(), 0);
});

test("two people get no hints, and anyone can review their games afterwards", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const { id, url } = await host.invite();
  const friend = await Visitor.arrive(t);
  await friend.join(url);
  // Ada opens on an edge and later passes up a win; Ben misses two blocks.
  for (const [hers, his] of [
    [1, 4],
    [0, 8],
    [5, 7],
  ]) {
    await host.play(id, hers);
    await friend.seesStatus("Your turn.");
    assert.equal(await friend.page.getByRole("button", { name: /Hint|Review/ }).count(), 0);
    await friend.play(his);
    await friend.seesStatus("Ada’s turn.");
  }
  await host.play(id, 2);
  await friend.press("Review game");
  await friend.sees("Move 6 of 7.", ".replay-caption");
  await friend.sees("The move that lost · Missed a block", ".comment");
  await friend.sees("The coach found 2 mistakes in your moves.", ".verdict");
  await friend.press("Close");
  await friend.press("Rematch");
  await friend.button("Withdraw offer").waitFor();
  await host.call("RoomService/OfferRematch", { roomId: id });
  await host.call("RoomService/CloseRoom", { roomId: id });

  const spectator = await Visitor.arrive(t);
  await spectator.open(url);
  await spectator.page.getByRole("button", { name: "Replay game 1" }).click();
  assert.ok(!spectator.calls.includes("CreateGuest"));
  await failOnce(spectator, "ReviewGame");
  await spectator.press("Ask the coach");
  await spectator.sees("The coach did not answer.", "dialog");
  await spectator.press("Ask again");
  await spectator.sees("The coach found 4 mistakes.", ".verdict");
  await spectator.press("Move 4 by O: Missed a block");
  await spectator.seesBoard("XX..O...O", "dialog");
  assert.deepEqual(await spectator.squaresThatAre(".latest", "dialog"), [8]);
  await seesSuggested(spectator, [2], "dialog");
  await spectator.sees(/^Missed a block .*top right corner/, ".comment");
  await inspect(spectator, "review");
  await spectator.press("Next");
  await spectator.sees("Missed a win", ".comment");
  await spectator.page.getByRole("slider").fill("7");
  await seesSuggested(spectator, [], "dialog");
});

test("a review shows a better move of a piece, and is modest about big boards", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t);
  const review = async (rules, moves) => {
    const { client, room } = await both.openSharedGame(server, rules, moves);
    if (!room.game.result) await client.resign(room);
    await both.press("Review game");
  };

  await review({ pieces: 3 }, [0, 1, 4, 2, 5, 3, [0, 6]]);
  await both.page.getByRole("button", { name: "Move 7 by X: Missed a win" }).click();
  await both.sees(/right edge to the bottom right corner/, ".comment");
  assert.deepEqual(await both.squaresThatAre(".vacated, .latest", "dialog"), [0, 6]);
  await seesSuggested(both, [8], "dialog");
  await inspect(both, "review-pieces");

  await review(FIVE_IN_A_ROW, [112, 113]);
  await both.sees("The coach found no mistakes. On a board this big, it can miss some.");

  await review(FIVE_IN_A_ROW, [112, 111, 113, 97, 114, 127, 115, 98, 116]);
  await both.page.getByRole("button", { name: "Move 8 by O: Missed a block" }).click();
  await seesSuggested(both, [116], "dialog");
  await inspect(both, "review-big");

  await review({}, [4, 0, 8, 2, 1, 7, 3, 5, 6]);
  await eventually(() => both.text(".verdict"), "The coach found no mistakes.");
});
