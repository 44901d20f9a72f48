// A page that cannot load says so.

import assert from "node:assert/strict";
import { test } from "node:test";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const FAILED = "Noughts did not load";

const answer = (status) => (route) => route.fulfill({ status, body: "Try again later.\n" });

test("a script, a style or words that do not come are told of, and the page recovers", async (t) => {
  const server = await Server.start(t);
  const { url } = await (await guest(server)).invite();
  const visitor = await Visitor.arrive(t);
  for (const [files, failure] of [
    ["**/app.js", answer(429)],
    ["**/app.css", (route) => route.abort("connectionreset")],
    ["**/en.json", answer(503)],
  ]) {
    await visitor.page.route(files, failure);
    await visitor.open(url);
    await visitor.sees(FAILED);
    if (files.endsWith(".js")) await inspect(visitor, "load-failure");
    await visitor.page.unroute(files);
    // The last time, it is left to try by itself.
    const pressing = files.endsWith(".json") || visitor.press("Try again");
    await Promise.all([visitor.page.waitForEvent("load"), pressing]);
    await visitor.sees("Ada invites you to play");
    assert.ok(!(await visitor.text()).includes(FAILED));
  }
});

test("a lost picture is no failure", async (t) => {
  const server = await Server.start(t);
  const visitor = await Visitor.arrive(t);
  await visitor.page.route("**/*.svg", answer(429));
  await visitor.open(server.url);
  await visitor.sees("Granny Quelonia");
  assert.doesNotMatch(await visitor.text(), /did not load|reload this page/);
});

test("a damaged room says so, and offers no second try", async (t) => {
  const server = await Server.start(t);
  const { id } = await (await guest(server)).invite();
  const visitor = await Visitor.arrive(t);
  const details = [
    {
      type: "google.rpc.ErrorInfo",
      debug: { reason: "ROOM_DAMAGED", metadata: { message_id: "error-room-damaged" } },
    },
  ];
  const json = { code: "data_loss", message: "This room’s data is damaged.", details };
  await visitor.page.route("**/GetRoom", (route) => route.fulfill({ status: 500, json }));
  await visitor.open(`${server.url}/#/r/${id}`);
  await visitor.sees("This room cannot be opened This room’s data is damaged. Start a game");
  assert.equal(visitor.timesCalled("GetRoom"), 1);
});
