// Exporting and deleting one's data, and what a deletion looks like to everyone else.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually } from "../eventually.js";
import { guest, newPlayer, ratedGame } from "../players.js";
import { PushService } from "../push-service.js";
import { BINARY, ownAddress, Server } from "../server.js";
import { inspect } from "./inspect.js";
import { arrive, subscriptionOf } from "./push-manager.js";
import { takeTurns, TOP_ROW_WIN, Visitor } from "./visitor.js";

const DELETED = "Your player has been deleted";

async function deviceOf(test, player) {
  const visitor = await Visitor.arrive(test);
  await visitor.bring(player);
  return visitor;
}

test("the export is one JSON file, with closed rooms and every game", async (t) => {
  const server = await Server.start(t);
  const ada = await newPlayer(server, "Zoë 🦊");
  const rated = await ratedGame(ada, await newPlayer(server));
  const closed = await ada.closeRoom((await ada.createInvite({ requestId: "first" })).id);
  const open = await ada.offerRematch(await ada.resign(await ada.startSharedGame()));
  const visitor = await deviceOf(t, ada);
  await visitor.follow("Your player");
  const [download] = await Promise.all([
    visitor.page.waitForEvent("download"),
    visitor.press("Download my data"),
  ]);
  assert.match(download.suggestedFilename(), /^noughts-\d{4}-\d\d-\d\d\.json$/);
  await visitor.sees(download.suggestedFilename());
  const { profile, rooms, ratingChanges, requests } = await json(await download.createReadStream());
  assert.deepEqual(profile.player, (await ada.getMe()).player);
  assert.deepEqual(rooms.slice(0, 2), [
    { room: open, games: await ada.listGames(open.id) },
    { room: closed, games: [] },
  ]);
  assert.equal(rooms[0].games.length, 2);
  assert.deepEqual(
    ratingChanges.map(({ roomId, oldRating }) => [roomId, oldRating]),
    [[rated.id, 1500]],
  );
  assert.equal(requests.find(({ requestId }) => requestId === "first").roomId, closed.id);
});

test("deleting asks first, the device forgets all, and the opponent keeps the games", async (t) => {
  const { service, server } = await PushService.withServer(t);
  const [ada, ben] = [await Visitor.arrive(t), await arrive(t, service)];
  const link = await ada.invite(server.url);
  await ben.join(link, "Benedict");
  await ben.press("Turn on notices");
  await ben.sees("Notices are on");
  await takeTurns(ada, ben, TOP_ROW_WIN);
  await ada.press("Rematch");
  await ben.press("Accept rematch");
  await ada.seesStatus("Benedict’s turn.");
  const { id, token } = await ben.storedPlayer();
  const otherTab = await ben.newTab();
  await otherTab.open(`${server.url}/#/games`);
  await otherTab.sees("Against Ada");

  await ben.open(`${server.url}/#/player`);
  await ben.press("Delete my player");
  await ben.sees("This cannot be undone");
  await inspect(ben, "delete-player");
  await ben.press("Keep my player");
  assert.ok(!ben.calls.includes("DeleteMe"));
  await ben.press("Delete my player");
  await ben.press("Delete for good");
  await ben.sees(new RegExp(`${DELETED}.*Three in a row`));
  await otherTab.sees("You have no games under way.");
  await eventually(() => subscriptionOf(ben), null);
  const kept = await ben.storage();
  assert.deepEqual(
    [id, token, "Benedict"].filter((secret) => kept.includes(secret)),
    [],
  );
  await assert.rejects(new Client(server.url, { token }).getMe(), { reason: "TOKEN_INVALID" });

  await ada.seesStatus("Your opponent deleted their player, so the room closed.");
  await ada.sees("Deleted player", ".seat.o .deleted");
  await ada.sees(
    "Replay game 2 Your opponent was deleted during the game. You win! Replay game 1 You win!",
  );
  await ada.seesTitle("Against Deleted player · Noughts");
  assert.doesNotMatch(await ada.text("main"), /Benedict/);
  await inspect(ada, "deleted-opponent");

  await ben.invite(server.url, "Anew");
  assert.notEqual((await ben.storedPlayer()).id, id);
});

test("an operator's deletion is told as such, and a resignation before it stays one", async (t) => {
  const admin = `${ownAddress()}:18090`;
  const server = await Server.start(t, "--admin-listen", admin);
  const [ada, ben] = [await Visitor.arrive(t), await newPlayer(server, "Ben")];
  const resigned = await ben.resign(await ben.acceptInvite(await ada.invite(server.url)));
  const closed = await ben.closeRoom(
    (await ben.resign(await ben.acceptInvite(await ada.invite(server.url)))).id,
  );
  const { o } = await ben.acceptInvite(await ada.invite(server.url));
  await ada.seesStatus("Your turn.");
  const command = ["admin", "--admin-listen", admin, "delete-player", o.playerId];
  await promisify(execFile)(BINARY, command, { cwd: server.folder, env: {} });

  const told = "Whoever runs this server deleted your opponent’s player, so the room closed.";
  await ada.seesStatus(told);
  await ada.sees("Your opponent was deleted during the game. You win!", ".history");
  await inspect(ada, "deleted-by-operator");
  await ada.open(resigned.url);
  await ada.seesStatus(told);
  await ada.sees("Deleted player resigned. You win!", ".history");
  await ada.open(closed.url);
  await ada.seesStatus("This room is closed.");
});

test("the other devices of a deleted player say so, and start afresh", async (t) => {
  const server = await Server.start(t);
  const ada = await newPlayer(server, "Ada");
  const room = await ada.createInvite();
  await (await guest(server)).accept(room.id);
  const [inRoom, atForm, away] = [
    await deviceOf(t, ada),
    await deviceOf(t, ada),
    await deviceOf(t, ada),
  ];
  await inRoom.follow("Your turn.");
  await inRoom.seesStatus("Your turn.");
  await atForm.follow("Invite a friend");
  await atForm.sees("Create invite");
  await away.open("about:blank");
  await ada.deleteMe();

  await inRoom.sees(DELETED);
  await inRoom.seesStatus("Someone deleted their player, so the room closed.");
  assert.equal(await inRoom.storedPlayer(), null);

  await atForm.takeSeat("Create invite", "Anew");
  await atForm.sees(/may have been deleted from another device.*Send this link/);

  await away.open(`${server.url}/#/player`);
  await away.sees(/may have been deleted from another device.*Nobody is playing yet/);
});
