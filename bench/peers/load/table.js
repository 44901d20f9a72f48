/**
 * One room under load, whatever serves it. It plays as `noughts bench` does.
 *
 * @module
 */

import { setTimeout as sleep } from "node:timers/promises";

import { MARKS, NOBODY } from "../servers/rules.js";

/**
 * @typedef {object} Visitor A connection to a room. A command waits for its reply, if it has one.
 * @property {import("./view.js").View} view
 * @property {(square: number) => unknown} move
 * @property {() => unknown} offerRematch
 */

/** @typedef {Visitor[]} Table X, O, and then the spectators. */

/**
 * Plays until `end`, with a move for each `pace` if there is one. Times are in milliseconds.
 * @param {Table} table
 * @param {{ end: number, pace?: number }} plan
 * @param {(sent: number, took: number) => void} count Told of each move that everyone has seen.
 */
export async function play(table, { end, pace }, count) {
  const audiences = [0, 1].map((seat) => table.filter((_, other) => other !== seat));
  let seen = await table[0].view.reach(0);
  let nextMove = performance.now() + (pace ?? 0) * Math.random();

  while (performance.now() < end) {
    if (seen.turn === NOBODY) {
      seen = await rematch(table, seen.version);
      continue;
    }
    const { version, board, turn } = seen;
    // Like a person, the mover first sees the board that they are to play on.
    await table[turn].view.reach(version);
    if (pace) {
      if (nextMove > performance.now()) await sleep(nextMove - performance.now());
      nextMove += pace;
    }
    const square = randomSquare(board);
    const sent = performance.now();
    const replied = table[turn].move(square);
    const shown = await Promise.all(audiences[turn].map(({ view }) => view.reach(version + 1)));
    const took = performance.now() - sent;
    if (shown.some((each) => each.board[square] !== MARKS[turn])) {
      throw new Error("An update came without the move that was made.");
    }
    await replied;
    count(sent, took);
    [seen] = shown;
  }
}

/** @type {(table: Table, version: number) => Promise<import("./view.js").Seen>} */
async function rematch([x, o], version) {
  await x.view.reach(version);
  await x.offerRematch();
  const offered = await o.view.reach(version + 1);
  await o.offerRematch();
  return x.view.reach(offered.version + 1);
}

/** @param {string} board */
function randomSquare(board) {
  const free = [...board].flatMap((mark, square) => (mark === "." ? [square] : []));
  return free[Math.floor(Math.random() * free.length)];
}
