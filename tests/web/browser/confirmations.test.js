// No confirmation takes a tap or a key that came before it could be read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newPlayer } from "../players.js";
import { Server } from "../server.js";
import { SMALL_PHONE, Visitor } from "./visitor.js";

/** The page's time stands still until `clock.resume`, so a slow machine makes no tap a late one. */
async function stopTime({ page }) {
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 5_000));
}

async function arrive(test) {
  const visitor = await Visitor.arrive(test, { viewport: SMALL_PHONE, hasTouch: true });
  await visitor.page.clock.install();
  return visitor;
}

async function centerOf(button) {
  await button.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
  const { x, y, width, height } = await button.boundingBox();
  return [x + width / 2, y + height / 2];
}

const tap = async ({ page }, button) => page.touchscreen.tap(...(await centerOf(button)));

test("taps that follow Delete my player at once delete nobody, however many they are", async (t) => {
  const server = await Server.start(t);
  const ada = await arrive(t);
  await ada.invite(server.url);
  await ada.open(`${server.url}/#/player`);
  await ada.sees("Delete my player");
  await stopTime(ada);
  await tap(ada, ada.button("Delete my player"));
  const yes = ada.button("Delete for good");
  for (let count = 0; count < 5; count++) {
    await ada.page.clock.runFor(400);
    await tap(ada, yes);
  }
  await ada.page.clock.resume();
  await ada.takeInTheScreen();
  assert.ok(!ada.calls.includes("DeleteMe"));
  await tap(ada, yes);
  await ada.sees("Your player has been deleted");
});

test("a device link takes no tap that was meant for the page before it", async (t) => {
  const server = await Server.start(t);
  const { url } = await (await newPlayer(server, "Eve")).createDeviceCode();
  const ada = await arrive(t);
  await ada.invite(server.url);
  const before = await ada.storedPlayer();
  await ada.follow("Noughts");
  await stopTime(ada);
  await ada.open(url);
  const yes = ada.button("Yes, this link is mine");
  await tap(ada, yes);
  await tap(ada, yes);
  await ada.page.clock.resume();
  await ada.takeInTheScreen();
  assert.ok(!ada.calls.includes("RedeemDeviceCode"));

  const place = await centerOf(yes);
  await ada.page.touchscreen.tap(...place);
  await ada.page.touchscreen.tap(...place);
  await ada.seesPlaying("Eve");
  assert.ok((await ada.storage()).includes(before.token));
});

test("Enter pressed twice or held, and a finger that was down already, answer nothing", async (t) => {
  const server = await Server.start(t);
  const both = await arrive(t);
  await both.openSharedGame(server, {}, [4]);
  const { keyboard, mouse, clock } = both.page;
  const dialog = both.page.getByRole("dialog");
  const yes = dialog.getByRole("button", { name: "Resign" });
  await both.button("Resign").focus();
  await stopTime(both);
  await both.pressKeys("Enter", "Enter", "Tab", "Enter", "Space");
  await keyboard.down("Enter");
  await mouse.move(...(await centerOf(yes)));
  await mouse.down();
  await clock.resume();
  await both.takeInTheScreen();

  await mouse.up();
  // A key that is down already repeats.
  await keyboard.down("Enter");
  await keyboard.up("Enter");
  assert.ok(await dialog.isVisible());
  assert.ok(!both.calls.includes("Resign"));
  await yes.focus();
  await both.pressKeys("Enter");
  await both.seesStatus("Ben resigned. Ada wins!");
});
