// Several players in one browser, none of whom is ever dropped unasked.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { guest, newPlayer } from "../players.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const UNKNOWN = "This server no longer knows you";

const nameInForm = ({ page }) => page.getByLabel("Your name").inputValue();
const listed = ({ page }) => page.locator(".known-players b").allInnerTexts();

test("the next pupil sees whose the app is, starts anew, and the first comes back", async (t) => {
  const server = await Server.start(t);
  const computer = await Visitor.arrive(t);
  await computer.open(server.url);
  await computer.sees("Three in a row.");
  assert.ok(await computer.page.locator("#player-badge").isHidden());
  const link = await computer.invite(server.url, "Ada");
  const ada = await computer.storedPlayer();
  await computer.open(server.url);
  await computer.seesPlaying(ada.alias);
  await computer.sees("Your invite");
  await inspect(computer, "home-with-player");

  await computer.openPlayers();
  await computer.press("New player");
  await computer.sees("You are a new player");
  const ben = await computer.storedPlayer();
  assert.notEqual(ben.id, ada.id);
  await computer.seesPlaying(ben.alias);
  await computer.sees("Three in a row.");
  assert.doesNotMatch(await computer.text("main"), /Your invite/);

  await computer.open(link);
  await computer.sees(`${ada.alias} has a seat here`);
  assert.equal(await nameInForm(computer), "");
  await inspect(computer, "switch-offer");
  await computer.takeSeat("Join game", "Ben");
  await computer.seesStatus("Ada’s turn.");
  assert.equal(await computer.button("Switch to them").count(), 0);

  await computer.follow("Noughts");
  await computer.openPlayers();
  await inspect(computer, "players");
  await computer.press(`Switch to ${ada.alias}`);
  await computer.follow("Your turn.");
  await computer.play(4);
  await computer.seesStatus("Ben’s turn.");
  await computer.open(`${server.url}/#/invite`);
  assert.equal(await nameInForm(computer), "Ada");
});

test("a code adds a player, every tab follows, and the first player is still there", async (t) => {
  const server = await Server.start(t);
  const ada = await newPlayer(server, "Ada");
  await ada.createInvite();
  const host = await guest(server);
  const room = await host.invite({ name: "Cy" });
  const tab = await Visitor.arrive(t);
  await tab.join(room.url, "Guest");
  await host.play(room.id, 4);
  const first = await tab.storedPlayer();
  const [list, form, table, search] = await Promise.all([1, 2, 3, 4].map(() => tab.newTab()));
  await list.open(server.url);
  await list.seesTitle("(1) Your turn · Noughts");
  await form.open(`${server.url}/#/invite`);
  await form.page.getByLabel("Your name").fill("Guest Junior");
  await table.open(room.url);
  await table.sees("Resign");
  await search.waitForStranger(server.url);

  await tab.bring(ada);
  for (const visitor of [tab, list]) {
    await visitor.sees("Your invite");
    assert.doesNotMatch(await visitor.text("main"), /Against Cy/);
  }
  await list.seesTitle("Noughts");
  await eventually(() => nameInForm(form), "");
  await eventually(() => search.hasStream("FindMatch"), false);
  await table.sees("You are watching.");

  await table.press("Switch to them");
  await table.play(0);
  await list.seesPlaying(first.alias);
  await list.sees("Against Cy Cy’s turn.");
  await eventually(() => nameInForm(form), "Guest");
});

test("forgetting asks first, leaves nothing behind, and makes nobody else the player", async (t) => {
  const server = await Server.start(t);
  const [ada, ben] = [await newPlayer(server, "Adelaide"), await newPlayer(server, "Ben")];
  const tablet = await Visitor.arrive(t);
  await tablet.bring(ben);
  await tablet.openPlayers();
  await tablet.page.getByText("Bring a player").click();
  await tablet.page.getByLabel("Code or link").fill((await ada.createDeviceCode()).code);
  await tablet.press("Use code");
  await tablet.seesPlaying("Adelaide");
  await tablet.invite(server.url, "Addie");
  await tablet.open(`${server.url}/#/shared`);
  await tablet.page.getByLabel("O’s name").fill("Grandpa");
  await tablet.press("Start game");
  await tablet.sees("Grandpa", ".seat.o");
  const { id, token, alias } = await tablet.storedPlayer();
  const otherTab = await tablet.newTab();
  await otherTab.open(`${server.url}/#/games`);
  await otherTab.sees("Grandpa");

  await tablet.follow("Noughts");
  await tablet.openPlayers();
  await tablet.press("Forget Adelaide");
  await tablet.sees("their games and ratings are lost to them for good", "dialog");
  await inspect(tablet, "forget-player");
  await tablet.press("Keep player");
  assert.deepEqual(await listed(tablet), ["Adelaide", "Ben"]);
  await tablet.press("Forget Adelaide");
  await tablet.press("Forget player");
  await eventually(() => listed(tablet), ["Ben"]);
  await otherTab.sees(/Nobody is playing yet.*You have no games under way/);
  const kept = await tablet.storage();
  const traces = [id, token, alias, "Adelaide", "Addie", "Grandpa"];
  assert.deepEqual(
    traces.filter((trace) => kept.includes(trace)),
    [],
  );
  assert.equal((await ada.listRooms()).length, 2);
  await tablet.press("Switch to Ben");
  await otherTab.seesPlaying("Ben");
});

test("a player outlasts a server that was started on the wrong data", async (t) => {
  const server = await Server.start(t);
  const restartWith = async (...flags) => {
    await server.kill();
    server.flags = flags;
    await server.revive();
  };
  const ada = await Visitor.arrive(t);
  await ada.invite(server.url);
  const original = await ada.storedPlayer();
  await ada.follow("Games");

  // With the page open throughout.
  await restartWith("--data-dir", "elsewhere");
  await ada.sees(UNKNOWN);
  await restartWith();
  await ada.setHidden(false);
  await ada.sees("Your invite");
  assert.equal(await ada.text("#warnings"), "");

  // And having played on as a new player.
  await restartWith("--data-dir", "elsewhere");
  await ada.sees(UNKNOWN);
  await ada.invite(server.url, "Meanwhile");
  const standIn = await ada.storedPlayer();
  await ada.openPlayers();
  await ada.sees(`${original.alias} The server does not know this player at the moment.`);
  await inspect(ada, "players-refused");
  await ada.open("about:blank");
  await restartWith();
  await ada.open(server.url);
  await ada.seesPlaying(original.alias);
  await ada.sees("Your invite");
  assert.ok((await ada.storage()).includes(standIn.token));
});

test("a guest who comes late does not push out the player of another tab", async (t) => {
  const server = await Server.start(t);
  const slow = await Visitor.arrive(t);
  await slow.open(`${server.url}/#/invite`);
  const release = await slow.hold("CreateGuest");
  await slow.press("Create invite");
  await eventually(() => slow.calls.includes("CreateGuest"), true);
  const quick = await slow.newTab();
  await quick.bring(await newPlayer(server, "Ada"));
  await slow.seesPlaying("Ada");
  release();

  await slow.sees("Send this link");
  await quick.sees("Your invite");
  await quick.seesPlaying("Ada");
  await quick.openPlayers();
  assert.equal((await listed(quick)).length, 2);
});

test("what 0.1.0 stored is carried over, refused tokens too", async (t) => {
  const server = await Server.start(t);
  const [ada, ben] = [await newPlayer(server, "Ada"), await newPlayer(server, "Ben")];
  await ada.createInvite();
  const asStored = async (client) => ({
    id: (await client.getMe()).player.id,
    token: client.token,
  });
  const old = {
    player: await asStored(ada),
    "set-aside": [await asStored(ben)],
    seat: { name: "Ada Lovelace", characterId: "tansy" },
    "guest-lease": null,
  };
  const visitor = await Visitor.arrive(t);
  await visitor.open(`${server.url}/healthz`);
  await visitor.page.evaluate((old) => {
    for (const key in old) localStorage.setItem(`noughts:/:${key}`, JSON.stringify(old[key]));
  }, old);

  await visitor.open(server.url);
  await visitor.seesPlaying("Ada");
  await visitor.sees("Your invite");
  await visitor.follow("Invite a friend");
  assert.equal(await nameInForm(visitor), "Ada Lovelace");
  await visitor.openPlayers();
  await visitor.press("Switch to Ben");
  await visitor.page.reload();
  await visitor.seesPlaying("Ben");

  await visitor.openPlayers();
  await visitor.press("Forget Ada");
  await visitor.press("Forget player");
  await eventually(() => listed(visitor), ["Ben"]);
  const kept = await visitor.storage();
  assert.ok(!kept.includes(ada.token) && !kept.includes("Lovelace"), kept);
});
