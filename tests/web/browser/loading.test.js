// A page that cannot load says so.

import assert from "node:assert/strict";
import { test } from "node:test";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const FAILED = "Noughts did not load";

const answer = (status) => (route) => route.fulfill({ status, body: "Try again later.\n" });

test("a script or a style that does not come is told of, and trying again opens the room", async (t) => {
  const server = await Server.start(t);
  const { url } = await (await guest(server)).invite();
  const visitor = await Visitor.arrive(t, { bundled: false });
  for (const [files, failure] of [
    ["**/app/main.js", answer(429)],
    ["**/parts/board.js", answer(503)],
    ["**/client/noughts.js", (route) => route.abort("connectionreset")],
    ["**/styles/room.css", answer(429)],
    ["**/{styles/*,app/main.js}", (route) => route.abort()],
  ]) {
    await visitor.page.route(files, failure);
    await visitor.open(url);
    await visitor.sees(FAILED);
    if (files.endsWith("/app/main.js")) await inspect(visitor, "load-failure");
    await visitor.page.unroute(files);
    await Promise.all([visitor.page.waitForEvent("load"), visitor.press("Try again")]);
    await visitor.sees("Ada invites you to play");
    assert.ok(!(await visitor.text()).includes(FAILED));
  }
});

test("with no script at all the page says what to do, and a lost picture is no failure", async (t) => {
  const server = await Server.start(t);
  const visitor = await Visitor.arrive(t, { bundled: false });
  await visitor.page.route("**/*.{js,css}", answer(429));
  await visitor.open(server.url);
  await visitor.sees("If nothing happens, reload this page.");

  await visitor.page.unrouteAll();
  await visitor.page.route("**/*.svg", answer(429));
  await visitor.page.reload();
  await visitor.sees("Granny Quelonia");
  assert.doesNotMatch(await visitor.text(), /did not load|reload this page/);
});

test("a damaged room says so, and offers no second try", async (t) => {
  const server = await Server.start(t);
  const { url } = await (await guest(server)).invite();
  const visitor = await Visitor.arrive(t);
  const details = [{ type: "google.rpc.ErrorInfo", debug: { reason: "ROOM_DAMAGED" } }];
  const json = { code: "data_loss", message: "This room’s data is damaged.", details };
  await visitor.page.route("**/GetRoom", (route) => route.fulfill({ status: 500, json }));
  await visitor.open(url);
  await visitor.sees("This room cannot be opened This room’s data is damaged. Start a game");
  assert.equal(visitor.timesCalled("GetRoom"), 1);
});
