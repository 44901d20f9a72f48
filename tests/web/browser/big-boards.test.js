// Boards of up to 19 by 19, on a phone and off it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { PHONE, Visitor } from "./visitor.js";

const LARGEST = { width: 19, height: 19, lineLength: 5 };

/** Rows and columns count from 1, as on the screen. */
const at = (row, column) => (row - 1) * LARGEST.width + column - 1;
const playHere = (visitor) => visitor.page.getByRole("button", { name: "Play here" });

test("on small squares a finger only aims, and a mouse or a key plays at once", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, { hasTouch: true });
  const seesMarks = (squares) => eventually(() => both.squaresThatAre(":has(.mark)"), squares);
  await both.openSharedGame(server, LARGEST, [at(10, 10), at(10, 11)]);

  await both.takeInTheScreen();
  await both.square(at(10, 11)).tap({ force: true });
  await both.sees("Taken row 10, column 11", ".aim-pad");
  await both.square(at(12, 11)).tap();
  await both.square(at(12, 11)).tap();
  await both.button("Up").tap();
  await both.button("Left").tap();
  await both.sees("Play here row 11, column 10", ".aim-pad");
  assert.equal(await both.text(".pointed"), "11 10");
  assert.ok(!both.calls.includes("MakeMove"));
  await inspect(both, "aiming");
  await playHere(both).tap();
  await both.seesStatus("Ben’s turn.");
  assert.deepEqual(await both.squaresThatAre(".latest"), [at(11, 10)]);
  assert.ok(await playHere(both).isHidden());

  await both.square(at(1, 1)).tap();
  await both.square(at(1, 2)).focus();
  await both.pressKeys("Enter");
  await both.seesStatus("Ada’s turn.");
  await both.play(at(19, 19));
  await seesMarks([at(1, 2), at(10, 10), at(10, 11), at(11, 10), at(19, 19)]);
});

test("oblong boards fit a phone, and large squares take one tap", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t, { hasTouch: true });
  for (const [width, height] of [
    [19, 3],
    [3, 19],
  ]) {
    const last = width * height - 1;
    await both.openSharedGame(server, { width, height, lineLength: 4 }, [0, 1]);
    const board = await both.page.getByRole("grid").boundingBox();
    assert.ok(board.x + board.width <= PHONE.width && board.height <= PHONE.height);
    assert.ok(Math.abs(board.width / width - board.height / height) < 0.1, "squares are square");

    await both.square(last).tap();
    await both.button("Down").tap();
    await both.sees(`row ${height}, column ${width}`, ".aim-pad");
    const square = await both.square(last).boundingBox();
    const pad = await both.page.getByRole("group", { name: "Aim" }).boundingBox();
    assert.ok(square.y + square.height <= pad.y, "the pad leaves the square in sight");
    await inspect(both, `board-${width}x${height}`);
  }

  await both.openSharedGame(server, { width: 7, height: 6, lineLength: 4 });
  await both.square(0).tap();
  await both.seesStatus("Ben’s turn.");
});

test("a longer line and one that crosses it are each struck from end to end", async (t) => {
  const server = await Server.start(t);
  const both = await Visitor.arrive(t);
  const across = [14, 15, 16, 18, 19].map((column) => at(3, column));
  const slanting = [at(1, 19), at(2, 18), at(4, 16), at(5, 15)];
  const moves = [...across, ...slanting].flatMap((square, index) => [square, at(9, 2 * index + 1)]);
  await both.openSharedGame(server, LARGEST, moves);
  await both.play(at(3, 17));
  await both.seesStatus("Ada wins!");

  const struck = await both.page.locator(".board-card .strike path").evaluateAll((paths) =>
    paths.map((path) =>
      [0, path.getTotalLength()].map((length) => {
        const { x, y } = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
        return document.elementFromPoint(x, y).ariaLabel.match(/\d+/g).map(Number);
      }),
    ),
  );
  assert.deepEqual(struck, [[[1, 19], [5, 15]], [[3, 14], [3, 19]]]); // prettier-ignore
  await inspect(both, "double-line");
});
