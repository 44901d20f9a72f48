// Where a typed name goes, and what strangers see.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { aliasOf, guest, newPlayer, ratedGame, roomFound, USUAL_RULES } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const FULL_NAME = "Ada Lovelace";

const nameField = ({ page }) => page.getByLabel("Your name");
const clientOf = async (visitor, server) => new Client(server.url, await visitor.storedPlayer());
const ownName = async (client) => (await client.getMe()).player.name;

async function saveName(visitor, name) {
  await visitor.page.getByLabel("Your own name").fill(name);
  await visitor.press("Save name");
}

test("a name that is typed for a room goes to that room alone", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t);
  await ada.invite(server.url, FULL_NAME);
  await ada.join((await (await guest(server)).invite({ name: "Cy" })).url, FULL_NAME);
  await ada.sees(FULL_NAME, ".seat.o");
  await ada.open(`${server.url}/#/computer/nino`);
  assert.equal(await nameField(ada).inputValue(), FULL_NAME);
  await ada.press("Start game");
  await ada.sees(FULL_NAME, ".seat.x");
  await ada.open(`${server.url}/#/shared`);
  await ada.page.getByLabel("X’s name").fill(FULL_NAME);
  await ada.press("Start game");
  await ada.sees(FULL_NAME, ".seat.x");

  assert.equal(await ownName(await clientOf(ada, server)), undefined);
});

test("a search asks for no name, and a stranger and the leaderboard see the alias", async (t) => {
  const server = await Server.start(t);
  const ada = await Visitor.arrive(t);
  await ada.open(`${server.url}/#/stranger`);
  await ada.sees("Strangers see you under a made-up name");
  await ada.waitForStranger(server.url);
  const client = await clientOf(ada, server);
  const alias = await aliasOf(client);
  await ada.sees(`Strangers see you as ${alias}.`, ".search");
  await inspect(ada, "search-with-alias");
  await ada.press("Cancel");

  await client.rename(FULL_NAME);
  await ada.invite(server.url, FULL_NAME);
  await ada.open(`${server.url}/#/stranger`);
  await ada.sees(`Strangers see you as ${alias}.`, "form");
  assert.equal(await ada.page.getByRole("textbox").count(), 0);
  await inspect(ada, "stranger-with-alias");
  await ada.waitForStranger(server.url, { rated: true });
  assert.doesNotMatch(JSON.stringify(ada.frames.filter((it) => it.findMatch)), /Ada/);
  const stranger = await newPlayer(server, "call me 555 0100");
  const room = await roomFound(
    stranger.findMatch({ name: "call me 555 0100", rules: USUAL_RULES, rated: true }),
  );
  await ada.seesTitle(`(1) Your turn · Against ${await aliasOf(stranger)} · Noughts`);
  await ada.sees(alias, ".seat.x");
  await stranger.resign(await stranger.makeMove(await client.makeMove(room, 4), 0));

  await ada.press("New opponent");
  await ada.sees(`Strangers see you as ${alias}.`, ".search");
  await eventually(async () => (await client.ratingChanges(room.id)) !== undefined, true);
  await ada.open(`${server.url}/#/leaderboard`);
  await ada.sees(`${alias} (you)`, "tbody");
  assert.doesNotMatch(await ada.text("main"), /Ada|555/);
});

test("with typed names a search says who sees the name, and offers none meant for a friend", async (t) => {
  const server = await Server.start(t, "--public-names", "typed");
  const ada = await Visitor.arrive(t);
  await ada.invite(server.url, FULL_NAME, "Tansy");
  await ada.open(`${server.url}/#/stranger`);
  await ada.sees("Strangers see this name");
  assert.equal(await nameField(ada).inputValue(), "");
  assert.equal(await nameField(ada).getAttribute("placeholder"), (await ada.storedPlayer()).alias);
  await inspect(ada, "stranger-typed");
  await ada.waitForStranger(server.url, { name: "Countess" });
  assert.doesNotMatch(await ada.text("main"), /Strangers see you/);
  const stranger = await newPlayer(server);
  const room = await roomFound(stranger.findMatch({ rules: USUAL_RULES }));
  assert.equal(room.x.name, "Countess");
  await stranger.resign(room);

  await ada.open(`${server.url}/#/invite`);
  assert.equal(await nameField(ada).inputValue(), FULL_NAME);
  await ada.open(`${server.url}/#/player`);
  await ada.sees("Strangers see this name too");
  await saveName(ada, "Lady A");
  await ada.sees("Saved.");
  await inspect(ada, "player-typed");
  await ratedGame(await clientOf(ada, server), await newPlayer(server));
  await ada.open(`${server.url}/#/leaderboard`);
  await ada.sees("Lady A (you)", "tbody");
});

test("the player's page sets and clears their own name, and says who sees it", async (t) => {
  const server = await Server.start(t);
  const client = await newPlayer(server);
  const alias = await aliasOf(client);
  const ada = await Visitor.arrive(t);
  await ada.bring(client);
  await ada.follow("Your player");
  await ada.sees(
    `Strangers never see this name. In quick matches and on the leaderboard you are ${alias}.`,
  );
  assert.equal(await ada.button("Clear name").count(), 0);
  await saveName(ada, "x".repeat(25));
  await ada.sees(/24/, ".problem");
  await saveName(ada, " <b>Ada</b> ");
  await ada.seesPlaying("<b>Ada</b>");
  assert.equal(await ownName(client), "<b>Ada</b>");
  await inspect(ada, "player-named");

  const form = await ada.newTab();
  await form.open(`${server.url}/#/invite`);
  const suggested = () => nameField(form).getAttribute("placeholder");
  assert.equal(await suggested(), "<b>Ada</b>");
  await ada.press("Clear name");
  await ada.seesPlaying(alias);
  assert.equal(await ada.focused(), "Save name");
  assert.equal(await ownName(client), undefined);
  await eventually(suggested, "Pip");
  assert.doesNotMatch(await ada.storage(), /<b>/);
});
