// One player with several games and several tabs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { Server } from "../server.js";
import { Visitor } from "./visitor.js";

const icon = (visitor) =>
  visitor.page
    .locator("link[rel=icon]")
    .getAttribute("href")
    .then((href) => href.split("/").at(-1));

test("eight visible tabs with no WebSocket, over HTTP/1.1, all play and all keep up", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const tabs = [await Visitor.arrive(t, { withoutSockets: true })];
  while (tabs.length < 8) tabs.push(await tabs[0].newTab());
  const rooms = await Promise.all(tabs.map(() => host.invite()));
  // In the first two it only watches, so no inbox brings their moves.
  const [watched, played] = [tabs.slice(0, 2), tabs.slice(2)];
  for (const [index, tab] of tabs.entries()) {
    if (played.includes(tab)) await tab.join(rooms[index].url);
    else await tab.open((await (await guest(server)).accept(rooms[index].id)).url);
  }
  const protocol = () => performance.getEntriesByType("navigation")[0].nextHopProtocol;
  assert.equal(await tabs[7].page.evaluate(protocol), "http/1.1");

  for (const room of rooms) await host.play(room.id, 4);
  for (const tab of watched) await tab.seesBoard("....X....");
  for (const tab of played) {
    await tab.play(0);
    await tab.seesStatus("Ada’s turn.");
  }
  const openStreams = () => tabs.reduce((sum, tab) => sum + tab.streams.size, 0);
  await eventually(openStreams, 4);

  // The places of tabs that close pass to the one that is left.
  for (const tab of tabs.slice(1)) await tab.page.close();
  await eventually(() => tabs[0].streams.size, 2);
});

for (const withoutSockets of [false, true]) {
  const how = withoutSockets ? "with no WebSocket" : "over WebSockets";
  test(`six tabs of another frontend all move and hear of it, ${how}`, async (t) => {
    const server = await Server.start(t);
    const tabs = [await Visitor.arrive(t, { withoutSockets })];
    while (tabs.length < 6) tabs.push(await tabs[0].newTab());
    for (const tab of tabs) await tab.open(`${server.url}/client/noughts.js`);
    for (const { page } of tabs) {
      await page.evaluate(async () => {
        const { Client } = await import(location.href);
        const client = new Client(location.origin, { longestTry: 2_000 });
        await client.createGuest();
        const news = client.watchRoom((await client.startSharedGame()).id);
        Object.assign(window, { client, news, room: (await news.next()).value.room });
      });
    }
    const playing = tabs.map(({ page }) =>
      page.evaluate(async () => {
        const moving = window.client.makeMove(window.room, 4);
        for await (const { room } of window.news) {
          if (room?.game.moves) return [room.game.board, (await moving).game.board];
        }
      }),
    );
    assert.deepEqual(await Promise.all(playing), Array(6).fill(["....X....", "....X...."]));
  });
}

test("your games say whose turn it is, and so do a hidden tab's title and icon", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const [first, second] = [await host.invite({ name: "Ada" }), await host.invite({ name: "Cy" })];
  const tab = await Visitor.arrive(t);
  await tab.join(first.url);
  await tab.join(second.url);
  const list = await tab.newTab();
  await list.open(`${server.url}/#/games`);
  await list.sees(/Against Cy Cy’s turn\. Classic .* Against Ada Ada’s turn\./);

  const watchesRoom = () => tab.hasStream("WatchRoom");
  await tab.seesTitle("Against Cy · Noughts");
  await eventually(watchesRoom, true);
  await tab.setHidden(true);
  await eventually(watchesRoom, false);
  assert.equal(await icon(tab), "icon.svg");

  await host.play(first.id, 0);
  await tab.seesTitle("(1) Your turn · Against Cy · Noughts");
  assert.equal(await icon(tab), "icon-news.svg");
  await list.sees(/Against Ada Your turn\. Classic .* Against Cy Cy’s turn\./);
  await list.follow("Your turn.");
  await list.play(4);
  await tab.seesTitle("Against Cy · Noughts");
  assert.equal(await icon(tab), "icon.svg");

  await list.page.close();
  await host.call("RoomService/Resign", { roomId: second.id });
  await tab.seesTitle("(1) Game over · Against Cy · Noughts");
  await tab.setHidden(false);
  await tab.seesTitle("Against Cy · Noughts");
  await eventually(watchesRoom, true);
});

test("two tabs that take their first seats at once make one guest", async (t) => {
  const server = await Server.start(t);
  const first = await Visitor.arrive(t);
  const second = await first.newTab();
  for (const tab of [first, second]) await tab.open(`${server.url}/#/invite`);
  const release = await first.hold("CreateGuest");
  await first.press("Create invite");
  await eventually(() => first.calls.includes("CreateGuest"), true);
  await second.press("Create invite");
  release();

  for (const tab of [first, second]) await tab.sees("Send this link");
  assert.ok(!second.calls.includes("CreateGuest"));
  await second.follow("Games");
  await second.sees(/Your invite.*Your invite/);
});
