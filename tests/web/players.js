// Players who use the API, with no browser.

import assert from "node:assert/strict";
import { Client } from "../../clients/web/public/client/noughts.js";
import { eventually } from "./eventually.js";

/** Creates a guest, and gives shorthands for that guest's raw API calls. */
export async function guest(server) {
  const { token } = await server.call("PlayerService/CreateGuest");
  const call = async (method, request) => (await server.call(method, request, token)).room;
  return {
    invite: (request = {}) => call("MatchmakingService/CreateInvite", { name: "Ada", ...request }),
    accept: (roomId, name = "Ben") => call("MatchmakingService/AcceptInvite", { roomId, name }),
    play: (roomId, square) => call("RoomService/MakeMove", { roomId, move: { square } }),
    call,
  };
}

/** Creates a guest, and gives a `Client` that has the guest's token. */
export async function newPlayer(server, name = undefined) {
  const client = new Client(server.url);
  await client.createGuest(name);
  return client;
}

export const aliasOf = async (client) => (await client.getMe()).player.alias;

/** The room that a search ends with. */
export async function roomFound(search) {
  for await (const { room } of search) if (room) return room;
  assert.fail("The search ended without a room.");
}

/** The default rules of the app's search form. A search must have the same rules to be paired. */
export const USUAL_RULES = { clock: { initial: "600s", increment: "5s" } };

/** Pairs two players who have no browsers, and gives the room and who is X and O. */
export async function quickMatch(first, second, search = {}) {
  const [room] = await Promise.all([first, second].map((it) => roomFound(it.findMatch(search))));
  const isFirstX = room.x.playerId === (await first.getMe()).player.id;
  return { room, x: isFirstX ? first : second, o: isFirstX ? second : first };
}

/** Plays a rated quick match that `loser` resigns, and waits until it has been counted. */
export async function ratedGame(winner, loser, rules = undefined) {
  const { room, x, o } = await quickMatch(winner, loser, { rules, rated: true });
  await loser.resign(await o.makeMove(await x.makeMove(room, 0), 1));
  await eventually(async () => (await winner.ratingChanges(room.id)) !== undefined, true);
  return room;
}

/** Keeps `client` online in a room, until the returned function is called. */
export async function attend(test, client, roomId) {
  const leaving = new AbortController();
  test.after(() => leaving.abort());
  await client.watchRoom(roomId, { signal: leaving.signal }).next();
  return () => leaving.abort();
}

export const [API_KEY, MODERATOR_KEY] = ["k".repeat(32), "m".repeat(32)];
export const KEY_FLAGS = [`--api-key=${API_KEY}`, `--moderator-key=Dona <Zoë>=${MODERATOR_KEY}`];

export const backendOf = (server) => new Client(server.url, { token: API_KEY });

/** Makes one of the backend's users a player, and gives a `Client` that fetches their tokens. */
export async function member(server, externalId, details = {}) {
  const backend = backendOf(server);
  const { player } = await backend.ensurePlayer({ externalId, name: externalId, ...details });
  return new Client(server.url, {
    fetchToken: async () => (await backend.issueToken(player.id)).token,
  });
}

/** Plays the squares in order, each by whichever of the two is to move. */
export async function playOut(room, x, o, squares) {
  for (const square of squares)
    room = await (room.game.turn === "MARK_X" ? x : o).makeMove(room, square);
  return room;
}
