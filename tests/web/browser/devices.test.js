// Carrying a player to another browser with a device code.

import assert from "node:assert/strict";
import { test } from "node:test";
import { guest, newPlayer } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { startNginx } from "./nginx.js";
import { answerTo } from "./push-manager.js";
import { ownBrowser, Visitor } from "./visitor.js";

const QUESTION = "Bring your player to this device?";
const YES = "Yes, this link is mine";

async function getCode(visitor, button = "Get a code") {
  const answer = await answerTo("CreateDeviceCode", visitor, () => visitor.press(button));
  await visitor.sees((await answer.json()).code, ".device-code");
  const link = await visitor.page.getByLabel("Your private link", { exact: true }).inputValue();
  return { code: await visitor.text(".device-code"), link };
}

async function enter({ page }, code) {
  await page.getByLabel("Code or link").fill(code);
  await page.keyboard.press("Enter");
}

test("a guest in a chat app's browser takes their seat to their usual one", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const room = await host.invite();
  const inChat = await Visitor.arrive(t, { browser: await ownBrowser(t) });
  const usual = await Visitor.arrive(t);
  await inChat.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await inChat.join(room.url, "<b>Ben</b>");
  await inChat.page.getByText("Continue on another device").click();
  const { code, link } = await getCode(inChat);
  assert.equal(link, `${room.url}#device=${code}`);
  assert.equal(await inChat.focused(), code);
  await inChat.sees(/ten minutes and one use.*Whoever has this code or its link becomes you/);
  await inspect(inChat, "device-code-in-room");
  await inChat.page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await inChat.scan(), link);
  await inChat.press("Copy private link");
  await inChat.sees("Link copied.");
  assert.equal(await inChat.page.evaluate(() => navigator.clipboard.readText()), link);

  await usual.open(link);
  await usual.sees(QUESTION);
  await inspect(usual, "device-link");
  await usual.press(YES);
  await usual.sees(`You are ${(await inChat.storedPlayer()).alias} here too.`);
  await host.play(room.id, 4);
  await usual.play(0);
  await inChat.seesBoard("O...X....");
  assert.equal(usual.page.url(), room.url);
});

test("a link spends nothing until it is agreed to, and leaves the address at once", async (t) => {
  const server = await Server.start(t);
  const sender = await newPlayer(server, "Eve");
  const { url, code } = await sender.createDeviceCode();
  const ada = await Visitor.arrive(t);
  const requested = [];
  ada.page.on("request", (request) => requested.push(request.url()));
  await ada.open(url);
  await ada.sees(QUESTION);
  assert.equal(ada.page.url(), `${server.url}/`);
  await ada.press("No thanks");
  await ada.sees("Three in a row.");

  // In a tab that has the app open, no page is loaded.
  await ada.invite(server.url);
  const before = await ada.storedPlayer();
  await ada.follow("Noughts");
  await ada.open(url);
  await ada.sees(QUESTION);
  assert.equal(ada.page.url(), `${server.url}/`);
  await ada.page.reload();
  await ada.press("No thanks");
  await ada.sees("Your invite");
  assert.deepEqual(await ada.storedPlayer(), before);
  assert.ok(!ada.calls.includes("RedeemDeviceCode"));
  assert.ok(!requested.some((address) => address.includes(code)));

  await sender.redeemDeviceCode(code);
  await ada.open(url);
  await ada.press(YES);
  await ada.sees("That code is wrong, used or too old.");
  assert.deepEqual(await ada.storedPlayer(), before);
});

test("a code is read as it is typed or pasted, at home or in a room", async (t) => {
  const server = await Server.start(t);
  const ada = await newPlayer(server, "Ada");
  const room = await ada.createInvite();
  await (await guest(server)).accept(room.id);
  const typist = await Visitor.arrive(t);
  await typist.open(server.url);
  await typist.follow("Your player");
  await typist.sees("Nobody is playing yet.");
  await enter(typist, " ");
  await typist.sees("Enter the code that your other device shows.");
  await enter(typist, "00000-00000");
  await typist.sees("That code is wrong, used or too old.");
  await inspect(typist, "player-none");
  const { code } = await ada.createDeviceCode();
  await enter(typist, ` ${code.toLowerCase().replace("-", " ")} `);
  await typist.sees("Your games Your player Against Ben Your turn.");

  const paster = await Visitor.arrive(t);
  await paster.open(room.url);
  await paster.page.getByText("Is this your game?").click();
  await inspect(paster, "is-this-your-game");
  await enter(paster, `Here: [${(await ada.createDeviceCode()).url}] quick!`);
  await paster.play(4);
  await typist.sees("Ben’s turn.");
});

test("a code is found among brackets and words", async (t) => {
  const server = await Server.start(t);
  const ada = await newPlayer(server, "Ada");
  const visitor = await Visitor.arrive(t);
  for (const wrap of [
    (code) => `“${code}”。`,
    (code) => `Hello there, my code is ${code.toLowerCase()}, please hurry`,
    (code) => `enter ${code.replace("-", " ")} today`,
  ]) {
    await visitor.open(`${server.url}/#/player`);
    await enter(visitor, wrap((await ada.createDeviceCode()).code));
    await visitor.sees("Your games", "h1");
  }
  for (const after of ["]", "。", "%20come%20play"]) {
    const { url } = await ada.createDeviceCode();
    await visitor.open(url + after);
    await visitor.press(YES);
    await visitor.sees("Three in a row.");
  }
  await visitor.openPlayers();
  assert.equal(await visitor.page.getByRole("listitem").count(), 1);
});

test("a code says when it has expired, and a new one can be had", async (t) => {
  const server = await Server.start(t);
  const url = await startNginx(t, [server]);
  const ada = await Visitor.arrive(t);
  await ada.page.clock.install();
  await ada.invite(url);
  await ada.open(`${url}/#/player`);
  const first = await getCode(ada);
  assert.equal(first.link, `${url}/#device=${first.code}`);
  await ada.sees(/Good for one use, within (10:00|9:\d\d)\./);
  await inspect(ada, "player");
  assert.equal(await ada.scan(), first.link);

  await ada.page.clock.fastForward("10:01");
  await ada.sees("That code has expired.", "main");
  assert.ok(!(await ada.text()).includes(first.code));
  assert.equal(await ada.focused(), "Get a new code");
  await inspect(ada, "device-code-expired");

  // The server's clock has not jumped, and a reload is the quick way for the page to learn that.
  await ada.page.reload();
  await getCode(ada);
  const { link } = await getCode(ada, "Get a new code");
  const phone = await Visitor.arrive(t);
  await phone.open(link);
  await phone.press(YES);
  await phone.sees("Your invite");
});

test("a code's link has the operator's public address", async (t) => {
  const server = await Server.start(t, "--public-url", "https://example.com/games");
  const ada = await Visitor.arrive(t);
  await ada.invite(server.url);
  await ada.page.getByText("Continue on another device").click();
  const { link, code } = await getCode(ada);
  assert.match(link, new RegExp(`^https://example.com/games/r/\\w{12}#device=${code}$`));
  assert.doesNotMatch(await ada.text(), /on this computer/);
});
