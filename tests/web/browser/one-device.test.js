// Playing the computer, and passing one device.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { Server } from "../server.js";
import { CATS_GAME, takeTurns, TOP_ROW_WIN, Visitor } from "./visitor.js";

/** Takes the first free square until the game ends, and gives the words for its result. */
async function playCarelessly(player) {
  for (;;) {
    await player.sees(/Your turn|win|Cat’s game/, ".status-line");
    const status = await player.text(".status-line");
    if (/win|Cat’s game/.test(status)) return status;
    const free = player.page.locator(".square[aria-disabled=false]").first();
    await free.or(player.button("Play again")).first().waitFor();
    if (await free.isVisible()) await free.click();
  }
}

test("each computer opponent plays, keeps the score, plays again and stops", async (t) => {
  const server = await Server.start(t);
  const player = await Visitor.arrive(t);
  for (const opponent of ["Scribble", "Nino", "Granny Quelonia"]) {
    await player.open(server.url);
    await player.follow(opponent);
    await player.takeSeat("Start game", "Ada", "Odo");
    await player.sees(opponent, ".seat.o");

    const result = await playCarelessly(player);
    const outcomes = ["You win!", "Cat’s game!", `${opponent} wins!`];
    assert.ok(outcomes.includes(result), result);
    const [wins, draws, losses] = outcomes.map((outcome) => Number(outcome === result));
    assert.equal(await player.text(".score"), `${wins} ${draws} ${losses}`);

    await player.press("Play again");
    await player.seesBoard(/^\.*O\.*$/);
    await player.pressAndConfirm("Resign");
    await player.seesStatus(`You resigned. ${opponent} wins!`);
    await player.pressAndConfirm("Stop");
    await player.sees(
      new RegExp(`Wins? ${wins} Cat’s games? ${draws} Loss(es)? ${losses + 1}`),
      ".ending",
    );
  }
});

test("two players pass one device, with a streak, a cat's game and replays", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t);
  await both.open(server.url);
  await both.follow("Pass and play");
  const character = (side, name) =>
    both.page.getByRole("group", { name: `Who plays ${side}?` }).getByRole("radio", { name });
  await character("X", "Marlow").check();
  assert.ok(await character("O", "Marlow").isDisabled());
  await character("O", "Fizz").check();
  await both.page.getByLabel("X’s name").fill("Ada");
  await both.press("Start game");

  await both.seesStatus("Ada’s turn.");
  await takeTurns(both, both, TOP_ROW_WIN);
  await both.seesStatus("Ada wins!");
  assert.equal(await both.page.locator(".board-card .strike path").count(), 1);
  assert.equal(await both.text(".streak"), "");

  await both.press("Play again");
  await both.seesStatus("Fizz’s turn.");
  await both.pressAndConfirm("Resign");
  await both.seesStatus("Fizz resigned. Ada wins!");
  await both.sees("Ada won 2 in a row.");

  await both.press("Play again");
  await takeTurns(both, both, CATS_GAME);
  await both.seesStatus("Cat’s game!");
  assert.equal(await both.text(".streak"), "");

  await both.press("Play again");
  await both.play(4);
  await both.seesStatus("Ada’s turn.");
  await both.pressAndConfirm("Stop");
  await both.sees("Ada 2 Cat’s game 1 Fizz 0", ".ending");

  await both.page.reload();
  await eventually(() => both.page.getByRole("button", { name: "Replay game" }).count(), 4);
  await both.page.getByRole("button", { name: "Replay game 1" }).click();
  await both.seesBoard(".........", "dialog");
  await both.press("Next");
  await both.press("Next");
  await both.seesBoard("X..O.....", "dialog");
  await both.sees("Move 2 of 5. Fizz played O at row 2, column 1.", "dialog");
  await both.press("Back");
  await both.seesBoard("X........", "dialog");
  assert.equal(await both.page.locator("dialog .strike").count(), 0);
  await both.press("Play");
  await both.sees("Ada wins!", "dialog");
  await both.seesBoard("XXXOO....", "dialog");
  assert.equal(await both.page.locator("dialog .winning").count(), 3);

  await both.press("Close");
  await both.page.getByRole("button", { name: "Replay game 4" }).click();
  await both.press("Next");
  await both.seesBoard("....O....", "dialog");
  await both.sees("The game was not finished.", "dialog");
});

test("the first load is under 100 KB, all from the server, and makes no player", async (t) => {
  const server = await Server.start(t);
  const visitor = await Visitor.arrive(t);
  await visitor.page.goto(server.url, { waitUntil: "networkidle" });
  await visitor.sees("Granny Quelonia");
  const loads = await visitor.page.evaluate(() =>
    ["navigation", "resource"].flatMap((type) =>
      performance.getEntriesByType(type).map((entry) => entry.toJSON()),
    ),
  );
  const bytes = loads.reduce((sum, load) => sum + load.transferSize, 0);
  t.diagnostic(`${bytes} bytes in ${loads.length} requests`);
  assert.ok(bytes > 10_000 && bytes < 100_000, `${bytes} bytes`);
  assert.deepEqual(
    loads.filter(({ name }) => !name.startsWith(server.url)),
    [],
  );
  assert.deepEqual(visitor.calls, []);

  await visitor.follow("Rules");
  await visitor.sees(/center.*Win before you block.*double threat.*Perfect play.*Common mistakes/);
  await visitor.page.goBack();
  await visitor.sees("Play the computer");
});
