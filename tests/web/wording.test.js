// What the app says of a room, where that needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { boardId, boardName, howToPlay, PRESETS } from "../../clients/web/app/game/variations.js";
import { View } from "../../clients/web/app/game/view.js";
import { drawRefusal } from "../../clients/web/app/game/wording.js";
import { isolated, useCatalogue } from "../../clients/web/app/ui/words.js";
import { Client } from "../../clients/web/public/client/noughts.js";
import { Server } from "./server.js";

/** X is to move after an even number of moves. The last event says nothing of what was played. */
const roomAfter = (moves, drawOfferedBy = undefined) => ({
  mode: "ROOM_MODE_INVITE",
  x: { playerId: "ada", name: "Ada" },
  o: { playerId: "ben", name: "Ben" },
  lastEvent: { timeGivenBack: { duration: "5s" } },
  game: {
    number: 1,
    firstMark: "MARK_X",
    turn: moves % 2 ? "MARK_O" : "MARK_X",
    moves: Array(moves).fill({}),
    drawOfferedBy,
  },
});

test("a no to a draw is told from playing on, even when time was given back since", async (t) => {
  const server = await Server.start(t);
  useCatalogue("en", await (await fetch(`${server.url}/words/en.json`)).json());
  const answer = (moves) => drawRefusal(new View(roomAfter(moves), "ada"), roomAfter(2, "MARK_X"));
  const no = `${isolated("Ben")} said no to a draw.`;
  assert.deepEqual([2, 3, 4].map(answer), [no, no, `No draw: ${isolated("Ben")} played on.`]);
});

test("the app offers the games that the server lists, in the same words", async (t) => {
  const server = await Server.start(t);
  useCatalogue("en", await (await fetch(`${server.url}/words/en.json`)).json());
  const listed = await new Client(server.url).listVariants();
  assert.deepEqual(
    PRESETS.map((rules) => [boardId(rules), boardName(rules), howToPlay(rules)]),
    listed.map(({ rules, name, description }) => [boardId(rules), name, description]),
  );
});
