// Installing the app, choosing notices, and getting them. No vendor's push service is ever called.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { guest, newPlayer } from "../players.js";
import { PushService } from "../push-service.js";
import { startServices } from "../replicas.js";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { startNginx } from "./nginx.js";
import { answerTo, arrive, noticesOf, subscriptionOf } from "./push-manager.js";
import { ORDINARY_PROFILE } from "./visitor.js";

const OFFER = "Get a notice when it is your turn";
const ARE_ON = "Notices are on for this device.";

/** Opens the list of games, and waits until it has heard from the notifier. */
const openGames = (visitor, url) =>
  answerTo("GetPushKey", visitor, async () => {
    await visitor.open("about:blank");
    await visitor.open(`${url}/#/games`);
  });

test("under a path prefix the app can be installed, shows pushes and follows taps", async (t) => {
  const { service, server } = await PushService.withServer(t);
  const url = await startNginx(t, [server]);
  const host = await guest(server);
  const name = "<b>Ada</b>";
  const [first, second] = [await host.invite({ name }), await host.invite({ name: "Cy" })];
  const ben = await arrive(t, service, { browser: ORDINARY_PROFILE });
  const devTools = await ben.context.newCDPSession(ben.page);
  await ben.join(`${url}/r/${first.id}`);
  const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors, []);
  const { manifest } = await devTools.send("Page.getAppManifest");
  assert.deepEqual([manifest.id, manifest.startUrl, manifest.scope], Array(3).fill(`${url}/`));

  await ben.sees(OFFER);
  await inspect(ben, "push-offer-to-friend");
  await ben.press("Turn on notices");
  await ben.sees(ARE_ON);
  await ben.join(`${url}/r/${second.id}`);

  const { deliver, notices, tap } = await noticesOf(ben, url);

  // He is looking at the second room, so only the first has a push, though it moves last.
  await eventually(async () => (await presenceIn(server, second)).oOnline, true);
  await eventually(async () => (await presenceIn(server, first)).oOnline, undefined);
  await host.play(second.id, 4);
  await ben.seesStatus("Your turn.");
  await host.play(first.id, 4);
  await deliver((await service.next()).text);
  assert.deepEqual(await notices(), [`Your turn: ${name} has moved.`]);
  assert.deepEqual(service.unread, []);

  // A hidden tab does not count as looking, and its title still keeps up.
  await ben.setHidden(true);
  await deliver((await service.next()).text);
  await ben.seesTitle("(2) Your turn · Against Cy · Noughts");
  await host.call("RoomService/Resign", { roomId: first.id });
  await deliver((await service.next()).text);
  const ending = `Game over: You won against ${name}.`;
  assert.deepEqual(await notices(), [ending, "Your turn: Cy has moved."]);

  // The tab was loaded at the second room, and has gone on to the first.
  await ben.follow("Games");
  await ben.follow(name);
  await ben.sees("Review game");
  const player = (await new Client(server.url).getRoom(second.id)).room.o.playerId;
  assert.deepEqual(await tap(second.id), [`${url}/r/${second.id}#player=${player}`]);
  assert.deepEqual(await tap(first.id), ["focus"]);
  await eventually(notices, []);

  await deliver(JSON.stringify({ roomId: first.id, title: "Game over", body: "Again." }));
  await deliver("not JSON");
  await ben.setHidden(false);
  await eventually(notices, ["Noughts: There is news of your games."]);
});

async function presenceIn(server, room) {
  for await (const { presence } of new Client(server.url).watchRoom(room.id)) return presence ?? {};
}

test("notices are offered once the link is copied, kept up, and turned off", async (t) => {
  const { service, server } = await PushService.withServer(t);
  const ada = await arrive(t, service);
  /** Has a friend join a new invite of the tab's player, and gives where the push went. */
  async function endpointTold() {
    const { token } = await ada.storedPlayer();
    const { room } = await server.call("MatchmakingService/CreateInvite", {}, token);
    await (await guest(server)).accept(room.id);
    return (await service.next()).endpoint;
  }

  await ada.invite(server.url);
  assert.ok(!ada.calls.includes("GetPushKey"));
  await ada.press("Copy link");
  await ada.sees(OFFER);
  await inspect(ada, "push-offer");
  await ada.page.evaluate(() => (window.hasNoPushService = true));
  await ada.press("Turn on notices");
  await ada.sees("This browser could not set up notices.");
  await inspect(ada, "push-failed");
  await ada.page.evaluate(() => (window.hasNoPushService = false));
  await ada.press("Turn on notices");
  await ada.sees(ARE_ON);
  assert.match(await ada.focused(), /^Notices are on/);
  const made = await subscriptionOf(ada);
  assert.equal(await endpointTold(), made.endpoint);

  // One that was made for another key is replaced at the next start.
  const stale = JSON.stringify({ ...made, key: service.keys.p256dh });
  await ada.page.evaluate((stale) => localStorage.setItem("subscription", stale), stale);
  assert.ok((await answerTo("Subscribe", ada, () => openGames(ada, server.url))).ok());
  const renewed = await subscriptionOf(ada);
  assert.deepEqual([renewed.key, renewed.endpoint === made.endpoint], [made.key, false]);
  await ada.sees(ARE_ON);
  await inspect(ada, "push-setting");

  const answer = await answerTo("Unsubscribe", ada, () => ada.press("Turn off notices"));
  assert.ok(answer.ok());
  assert.deepEqual(answer.request().postDataJSON(), { endpoint: renewed.endpoint });
  await openGames(ada, server.url);
  await ada.sees("Turn on notices");
  assert.equal(await subscriptionOf(ada), null);
});

test("notices follow a switch, lead to their own player, and stop for a forgotten one", async (t) => {
  const { service, server } = await PushService.withServer(t);
  const [ada, ben] = [await newPlayer(server, "Ada"), await newPlayer(server, "Ben")];
  const endpointsOf = async (client) => (await client.exportMyData()).profile.pushEndpoints;
  const friendJoins = async (client) =>
    (await guest(server)).accept((await client.createInvite()).id, "Cy");
  const tablet = await arrive(t, service, { browser: ORDINARY_PROFILE });
  await tablet.bring(ada);
  await tablet.follow(/^Games/);
  await tablet.press("Turn on notices");
  await tablet.sees(ARE_ON);
  const adas = await subscriptionOf(tablet);
  const { deliver, notices, tap } = await noticesOf(tablet, server.url);
  const rooms = [];
  while (rooms.length < 3) {
    rooms.push(await friendJoins(ada));
    await deliver((await service.next()).text);
  }

  // Ben has not asked for notices, and does not get Ada's.
  await answerTo("Unsubscribe", tablet, () => tablet.bring(ben));
  await eventually(() => subscriptionOf(tablet), null);
  assert.equal(await endpointsOf(ada), undefined);
  await tablet.follow(/^Games/);
  await tablet.sees("Turn on notices");

  // A notice from before opens a window, which is then Ada's, and so are the notices again.
  const [address] = await tap(rooms[0].id);
  const opened = await tablet.newTab();
  await answerTo("Subscribe", opened, () => opened.open(address));
  await opened.seesStatus("Your turn.");
  assert.equal(opened.page.url(), rooms[0].url);
  await tablet.seesPlaying("Ada");
  await friendJoins(ada);
  const { endpoint } = await service.next();
  assert.equal(endpoint, (await subscriptionOf(tablet)).endpoint);
  assert.notEqual(endpoint, adas.endpoint);

  // Or it finds a tab at its room, which Ben is only watching.
  await tablet.openPlayers();
  await tablet.press("Switch to Ben");
  // The stand-in's subscription is in storage, which reaches other tabs late. A real one does not.
  for (const tab of [tablet, opened]) await eventually(() => subscriptionOf(tab), null);
  // Hidden, since a room that is on screen closes its notice.
  await opened.page.addInitScript(() => Object.defineProperty(document, "hidden", { value: true }));
  await opened.open(rooms[1].url);
  await opened.sees("You are watching.");
  assert.deepEqual(await tap(rooms[1].id), ["focus"]);
  await opened.seesStatus("Your turn.");
  await eventually(async () => {
    const [stored, held] = [await endpointsOf(ada), await subscriptionOf(tablet)];
    return held !== null && stored?.includes(held.endpoint);
  }, true);
  await opened.page.close();
  await tablet.follow(/^Games/);
  await tablet.sees(ARE_ON);

  assert.deepEqual(await notices(), ["Your turn: Cy has joined your game."]);
  await tablet.openPlayers();
  await tablet.press("Forget Ada");
  await answerTo("Unsubscribe", tablet, () => tablet.press("Forget player"));
  await eventually(() => subscriptionOf(tablet), null);
  assert.equal(await endpointsOf(ada), undefined);
  const workers = async () => (await navigator.serviceWorker.getRegistrations()).length;
  await eventually(() => tablet.page.evaluate(workers), 0);
});

test("a no is final, and a browser that cannot have notices is told why or nothing", async (t) => {
  const { service, server } = await PushService.withServer(t);
  const ada = await arrive(t, service);
  await ada.invite(server.url);
  await ada.press("Copy link");
  await ada.press("No thanks");
  assert.equal(await ada.focused(), "Send this link");
  await ada.follow("Games");
  await ada.follow("Your invite");
  await ada.press("Copy link");
  await ada.sees("Link copied.");
  assert.doesNotMatch(await ada.text(), /notice/i);

  await ada.follow("Games");
  await ada.sees("Turn on notices");
  await ada.context.clearPermissions();
  await ada.context.grantPermissions([]);
  await ada.sees("This browser blocks notices");

  await ada.context.addInitScript(() => delete window.PushManager);
  await ada.page.reload();
  await ada.sees("Your invite");
  assert.doesNotMatch(await ada.text(), /notice/i);

  // As in Safari on an iPhone.
  await ada.context.addInitScript(() => (navigator.standalone = false));
  await ada.page.reload();
  await ada.sees("Add to Home Screen");
  await inspect(ada, "push-home-screen");
  assert.ok(!ada.calls.includes("Subscribe"));
});

test("permission is asked for on a tap, and a refusal is explained", async (t) => {
  const server = await Server.start(t);
  const ben = await arrive(t, {}, { permissions: undefined });
  await ben.join((await (await guest(server)).invite()).url);
  await ben.sees(OFFER);
  // Headless Chromium refuses as soon as it is asked.
  assert.equal(await ben.page.evaluate(() => Notification.permission), "default");
  await ben.press("Turn on notices");
  await ben.sees("This browser blocks notices");
  await ben.press("Got it");
  assert.doesNotMatch(await ben.text(), /notice/i);
  assert.deepEqual(ben.context.serviceWorkers(), []);
});

test("a server with no notifier offers no notices", async (t) => {
  const { url } = (await startServices(t)).gateway;
  const ada = await arrive(t, {});
  await ada.invite(url);
  const answer = await answerTo("GetPushKey", ada, () => ada.press("Copy link"));
  assert.equal((await answer.json()).code, "unimplemented");
  await ada.follow("Games");
  await ada.sees("Your invite");
  assert.doesNotMatch(await ada.text(), /notice|Reconnecting/i);
});

test("a subscription that the browser replaces is made again, with no page open", async (t) => {
  const { service, server } = await PushService.withServer(t);
  const host = await guest(server);
  const room = await host.invite();
  const ben = await arrive(t, service, { locale: "es" });
  await ben.open(room.url);
  await ben.page.locator(".seat-form > .primary").click();
  await answerTo("Subscribe", ben, () => ben.page.locator(".push-panel button").first().click());
  const { token } = await ben.storedPlayer();
  await new Client(server.url, { token }).unsubscribe((await subscriptionOf(ben)).endpoint);
  await ben.open("about:blank");

  const replacement = { endpoint: `${service.origin}/replacement`, keys: service.keys };
  await ben.context.serviceWorkers()[0].evaluate((replacement) => {
    self.PushManager.prototype.subscribe = async () => ({ toJSON: () => replacement });
    const event = new Event("pushsubscriptionchange");
    return new Promise((waitUntil) => self.dispatchEvent(Object.assign(event, { waitUntil })));
  }, replacement);
  await host.play(room.id, 4);
  const { endpoint, text } = await service.next();
  assert.deepEqual([endpoint, JSON.parse(text).title], [replacement.endpoint, "Te toca"]);
});
