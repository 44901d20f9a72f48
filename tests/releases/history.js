// What happens on a server before its data is stored: rooms of every mode, variation and state.

import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { CLIENT_ID, IdentityProvider, newKey } from "../web/identity-provider.js";
import { KEY_FLAGS } from "../web/players.js";
import { PushService } from "../web/push-service.js";
import { BINARY, ownAddress } from "../web/server.js";
import { playBackendHistory } from "./backend-history.js";
import { BACKEND, isOver, isTurnOfX, Players } from "./players.js";
import { Receiver } from "./receiver.js";
import { until } from "./waiting.js";

const FIRST_WINS = [0, 3, 1, 4, 2];
const CATS_GAME = [0, 1, 2, 4, 3, 5, 7, 6, 8];
const ALL_PIECES_DOWN = [0, 1, 5, 3, 7, 8];
/** Moves that come back to the same board twice. */
const REPEATING = [1, 2].flatMap(() => [
  [5, 2],
  [3, 6],
  [2, 5],
  [6, 3],
]);
/** After these X is to move, and O can no longer make a line. */
const ONLY_X_CAN_WIN = [0, 1, 2, 4, 3, 5, 7, 6];
const FIVE_IN_A_ROW = { width: 15, height: 15, lineLength: 5 };
const OUTAGES_COUNT = "--outage-after=2s";
const A_DAY_EACH = { clock: { initial: "86400s", increment: "2.500s" } };

/** Stops the server at the end, and gives what a later build needs to check the data by. */
export async function playHistory(test, server) {
  const origin = `http://${ownAddress()}:18083`;
  const receiver = await Receiver.start(test, origin, 503);
  const provider = await IdentityProvider.start(test, await newKey());
  const admin = `--admin-listen=${ownAddress()}:18090`;
  const signIn = [`--oidc-issuer=${provider.issuer}`, `--oidc-audience=${CLIENT_ID}`];
  const usualFlags = [...server.flags, ...receiver.flags, ...signIn, ...KEY_FLAGS, admin];
  const restart = async (...flags) => {
    await server.kill("SIGTERM");
    if (flags.includes(OUTAGES_COUNT)) await setTimeout(2500);
    server.flags = [...usualFlags, ...flags];
    await server.revive();
  };

  await restart("--claim-after=1s", "--close-after=4s");
  const players = new Players(server);
  const [ana, ben, nameless] = [
    await players.guest("Ana"),
    await players.guest("Zoë 李 <b>"),
    await players.guest(),
  ];
  const table = async (rules, guest = ben) => {
    const { id } = await players.lobby(ana, "CreateInvite", { rules });
    return players.lobby(guest, "AcceptInvite", { roomId: id });
  };
  await outwait(players, table);

  const secret = server.flags.filter((flag) => flag.startsWith("--secret="));
  const interrupted = await players.play(await table(A_DAY_EACH), 4, 0);
  await restart(OUTAGES_COUNT);
  await players.once(interrupted, ({ lastEvent }) => lastEvent.timeGivenBack);
  await restart();
  await playInvites(players, table);
  await playLaterGames(players, table);
  const refusals = await playBackendHistory(players);
  const shut = await players.play(await table(), 4);
  execFileSync(BINARY, ["admin", "close", shut.id, admin, ...secret], { cwd: server.folder });

  const leaver = await players.guest("Leaver");
  const left = await players.play(await table(undefined, leaver), 4);
  await players.call(leaver, "PlayerService/DeleteMe");
  await players.once(left, (room) => room.o.deleted);
  delete players.tokens[leaver];

  for (const rules of [undefined, FIVE_IN_A_ROW, { pieces: 3 }]) {
    const room = await players.match([ana, ben], { rules, rated: true });
    await players.command(room.o.playerId, "Resign", await players.play(room, 0, 1));
    await players.ratingChanges(room);
  }
  const rated = await players.play(await players.match([ana, ben], { rated: true }), 0, 3);
  await players.play(await players.match([ben, nameless], { rules: A_DAY_EACH }), 4, 0);

  const calledOff = await players.match([ana, nameless], { pool: "class 4" });
  await players.command(nameless, "CloseRoom", calledOff);

  const shared = { xName: "Left", oName: "Right", oCharacterId: "mochi", requestId: "once" };
  const repeatable = { player: nameless, method: "StartSharedGame", request: shared };
  repeatable.roomId = (
    await players.play(await players.lobby(nameless, "StartSharedGame", shared), 4)
  ).id;
  const casual = await players.lobby(nameless, "StartComputerGame", { opponentId: "nino" });
  await players.once(await players.play(casual, 4), isTurnOfX);

  await restart("--webhook-results=on");
  const posted = await players.play(await table(), ...FIRST_WINS);
  const isPost = ({ type, data }) => type === "game.finished" && data.result.roomId === posted.id;
  const post = await until(() => receiver.notices.find(isPost));

  await players.call(ana, "PlayerService/SignIn", { idToken: await provider.idTokenFor("ana") });
  const { code } = await players.call(ben, "PlayerService/CreateDeviceCode");
  const subscription = { endpoint: `${origin}/push/1`, keys: new PushService().keys };
  const inSpanish = { "accept-language": "es" };
  await server.call("NotificationService/Subscribe", subscription, players.tokens[ben], inSpanish);
  const waiting = await players.play(await table(), 4);
  const isOwed = ({ type, data }) => type === "turn.waiting" && data.room.id === waiting.id;
  const notice = await until(() => receiver.pushes > 0 && receiver.notices.find(isOwed));

  const { reads, feedCursor } = await readEverything(players);
  // Last, and with a player of its own, so that the server stops while the computer thinks.
  const hard = { opponentId: "hard", rules: { width: 19, height: 19, lineLength: 5 } };
  const thinking = await players.lobby(await players.guest(), "StartComputerGame", hard);
  await players.play(await players.once(await players.play(thinking, 180), isTurnOfX), 100);
  await server.kill("SIGTERM");
  return {
    time: new Date(),
    publicUrl: server.url,
    origin,
    tokens: players.tokens,
    deviceCode: { code, player: ben },
    repeatable,
    ratedRoomId: rated.id,
    owedMoveRoomId: thinking.id,
    owedNotice: { id: notice.id, roomId: waiting.id },
    owedPostId: post.id,
    feedCursor,
    refusals,
    publicNames: "generated",
    reads,
  };
}

/** Plays the games that end only after a wait. */
async function outwait(players, table) {
  const late = await table();
  await until(() => players.command(late.o.playerId, "ClaimWin", late).catch(() => null));
  const neglected = await players.play(await table(), 4);
  const unanswered = await players.lobby(late.x.playerId, "CreateInvite");
  for (const room of [late, neglected, unanswered]) await players.once(room, (it) => it.closeTime);
}

async function playInvites(players, table) {
  const { x, o } = await table();
  const [host, friend] = [x.playerId, o.playerId];
  const inTurn = async (room, ...commands) => {
    for (const [player, method] of commands) room = await players.command(player, method, room);
    return room;
  };
  const rematch = (room) => inTurn(room, [host, "OfferRematch"], [friend, "OfferRematch"]);

  await players.lobby(host, "CreateInvite", {
    name: "Host",
    characterId: "odo",
    rules: FIVE_IN_A_ROW,
  });
  await inTurn(await players.lobby(host, "CreateInvite"), [host, "CloseRoom"]);

  // Long enough for pages of events and earlier games.
  let series = await table({ starter: "STARTER_LOSER" });
  for (const moves of [CATS_GAME, FIRST_WINS, FIRST_WINS])
    series = await rematch(await players.play(series, ...moves));
  await players.play(series, 4);

  const won = async () => players.play(await table(), ...FIRST_WINS);
  await inTurn(
    await won(),
    [host, "OfferRematch"],
    [host, "WithdrawRematch"],
    [friend, "OfferRematch"],
  );
  await inTurn(await won(), [host, "OfferRematch"], [friend, "DeclineRematch"]);
  await inTurn(await won(), [friend, "CloseRoom"]);

  const begun = async (rules) => players.play(await table(rules), 4, 0);
  await inTurn(await begun(), [host, "OfferDraw"], [friend, "DeclineDraw"], [friend, "OfferDraw"]);
  await inTurn(await begun(), [host, "OfferDraw"], [friend, "OfferDraw"]);
  await begun({ width: 7, height: 6, lineLength: 4, ...A_DAY_EACH });
  await players.once(await begun({ clock: { initial: "1s" } }), isOver);

  await players.play(await table({ width: 19, height: 19, lineLength: 5 }), 360, 0, 256);
  await players.play(await table({ pieces: 3 }), ...ALL_PIECES_DOWN, [0, 6]);
  const adjacent = { pieces: 3, movement: "MOVEMENT_ADJACENT" };
  await players.play(await table(adjacent), ...ALL_PIECES_DOWN, [5, 2]);
  await players.play(await table(adjacent), ...ALL_PIECES_DOWN, ...REPEATING);
}

/** The games and the terms that came after 0.1.0. */
async function playLaterGames(players, table) {
  await players.play(await table({ gravity: true }), 38, 31, 39);
  await players.play(await table({ ultimate: true }), 40, 30, 10);
  const vanishing = { pieces: 3, movement: "MOVEMENT_VANISH" };
  await players.play(await table(vanishing), ...ALL_PIECES_DOWN, 6, 4);
  const drawn = await players.play(await table({ clock: { initial: "3s" } }), ...ONLY_X_CAN_WIN);
  await players.once(drawn, isOver);

  const request = { series: { wins: 3 }, private: true };
  const { id } = await players.lobby(drawn.x.playerId, "CreateInvite", request);
  await players.play(await players.lobby(drawn.o.playerId, "AcceptInvite", { roomId: id }), 4);
}

/** Makes every read-only call on the data, and gives the requests with their replies. */
async function readEverything(players) {
  const reads = [];
  const read = async (player, method, request = {}) => {
    const replies = await players.read({ player, method, request });
    reads.push({ player, method, request, replies });
    return replies;
  };
  const rooms = new Map();
  await read(undefined, "NotificationService/GetPushKey");
  for (const player of Object.keys(players.tokens)) {
    const parts = await read(player, "PlayerService/ExportMyData");
    for (const { room } of parts) if (room) rooms.set(room.id, room);
    await read(player, "ResultService/GetPlayerStats");
    await read(BACKEND, "ModerationService/GetPlayer", { playerId: player });
  }
  const boards = new Map();
  for (const { id: roomId, rated, rules, private: isPrivate } of rooms.values()) {
    const reader = isPrivate ? BACKEND : undefined;
    await read(reader, "RoomService/WatchRoom", { roomId, afterVersion: 0 });
    if (!rated) continue;
    await read(reader, "MatchmakingService/GetRatingChanges", { roomId });
    boards.set(JSON.stringify(rules), rules);
  }
  for (const rules of boards.values()) {
    await read(undefined, "MatchmakingService/GetLeaderboard", { rules });
  }
  await read(BACKEND, "ModerationService/ListActions");
  for (let afterCursor; ;) {
    const [{ results, cursor }] = await read(BACKEND, "ResultService/ListResults", { afterCursor });
    if (!results) return { reads, feedCursor: cursor };
    afterCursor = cursor;
  }
}
