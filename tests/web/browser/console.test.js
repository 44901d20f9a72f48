// The moderators' console.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { API_KEY, KEY_FLAGS, member, MODERATOR_KEY, newPlayer } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const MARKUP = "<img src=x onerror=f()>";

async function signIn(test, server, key) {
  const moderator = await Visitor.arrive(test);
  await moderator.open(`${server.url}/console`);
  await moderator.page.getByLabel("Your key").fill(key);
  await moderator.pressKeys("Enter");
  return moderator;
}

async function find({ page }, text, name) {
  await page.getByRole("searchbox").fill(text);
  await page.keyboard.press("Enter");
  await eventually(() => page.locator(".console-list a").count(), 1);
  await page.getByRole("link", { name }).click();
}

test("a moderator finds a player, renames and suspends them, and sees who did it", async (t) => {
  const server = await Server.start(t, ...KEY_FLAGS);
  const [rude, ana] = [await newPlayer(server, MARKUP), await member(server, "Ana")];
  const room = await ana.acceptInvite((await rude.createInvite({ private: true })).id);
  const moderator = await signIn(t, server, `${MODERATOR_KEY}x`);
  const [{ page }, addresses] = [moderator, []];
  page.on("request", (request) => addresses.push(request.url(), page.url()));
  await moderator.sees("That is not a moderator’s key.");
  await inspect(moderator, "console-sign-in");
  await page.getByLabel("Your key").fill(` ${MODERATOR_KEY} `);
  await moderator.press("Sign in");
  await moderator.sees(`Ana`, ".console-list");
  await inspect(moderator, "console-players");

  await find(moderator, "ONERR", MARKUP);
  await moderator.sees(`${MARKUP} against Ana`);
  await moderator.press("Rename");
  await moderator.sees(/name/, ".problem");
  await page.getByLabel("New name").fill("Gil");
  await moderator.press("Rename");
  await moderator.sees("Gil", "h1");
  await page.getByRole("radio", { name: "7 days" }).check();
  await page.getByLabel("Reason").fill(`Was rude ${MARKUP}`);
  await moderator.press("Suspend");
  await moderator.sees(`Was rude ${MARKUP}`, ".reason");
  await assert.rejects(rude.getMe(), { reason: "PLAYER_SUSPENDED" });
  await inspect(moderator, "console-player");
  await moderator.press("Lift the suspension");
  await moderator.button("Suspend").waitFor();
  assert.equal((await rude.getMe()).player.nameLocked, true);

  await eventually(async () => (await ana.getRoom(room.id)).room.x.name, "Gil");
  await page.reload();
  await moderator.follow(/Gil.* against .*Ana/);
  await moderator.sees("X was renamed.");
  await inspect(moderator, "console-room");
  await moderator.pressAndConfirm(/Give the game to .Ana/);
  await moderator.sees("A moderator decided the game. Ana wins!");
  await moderator.pressAndConfirm("Close room");
  await moderator.sees("The room closed.");

  await moderator.follow("What moderators did");
  await moderator.sees(
    /was closed.*was ended O won it.*was lifted.*Gil was suspended Suspended until/,
  );
  await moderator.sees(`${MARKUP} was renamed to Gil The name is locked. By Dona <Zoë>`);
  assert.equal(await page.locator("img").count(), 0);
  await page.getByLabel("Language").selectOption("pt-BR");
  await moderator.sees("O que a moderação fez", "h1");
  await inspect(moderator, "console-actions");
  await moderator.press("Sair");
  await moderator.sees("Sua chave");
  assert.ok(![await moderator.storage(), ...addresses].join().includes(MODERATOR_KEY));
});

test("with the API key a player is signed out, recovered and deleted", async (t) => {
  const server = await Server.start(t, ...KEY_FLAGS);
  const ada = await newPlayer(server, "Ada");
  const moderator = await signIn(t, server, API_KEY);
  await find(moderator, "ada", "Ada");
  await moderator.pressAndConfirm("Sign out everywhere");
  await moderator.sees("Ada was signed out everywhere");
  await assert.rejects(ada.getMe(), { reason: "TOKEN_INVALID" });
  await moderator.press("Make a code to get back in");
  await ada.redeemDeviceCode(await moderator.page.locator(".device-code").innerText());
  await moderator.pressAndConfirm("Delete the player");
  await moderator.sees("Nothing was found.");
  await assert.rejects(ada.getMe(), { reason: "TOKEN_INVALID" });
});
