// What happens on a server before its data is stored: rooms of every mode, variation and state.

import { execFileSync } from "node:child_process";
import { CLIENT_ID, IdentityProvider, newKey } from "../web/identity-provider.js";
import { PushService } from "../web/push-service.js";
import { BINARY, ownAddress } from "../web/server.js";
import { isOver, isTurnOfX, Players } from "./players.js";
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
const FIVE_IN_A_ROW = { width: 15, height: 15, lineLength: 5 };
const A_DAY_EACH = { clock: { initial: "86400s", increment: "2.500s" } };

/** Stops the server at the end, and gives what a later build needs to check the data by. */
export async function playHistory(test, server) {
  const origin = `http://${ownAddress()}:18083`;
  const receiver = await Receiver.start(test, origin, 503);
  const provider = await IdentityProvider.start(test, await newKey());
  const admin = `--admin-listen=${ownAddress()}:18090`;
  const signIn = [`--oidc-issuer=${provider.issuer}`, `--oidc-audience=${CLIENT_ID}`];
  const usualFlags = [...server.flags, ...receiver.flags, ...signIn, admin];
  const restart = async (...flags) => {
    await server.kill("SIGTERM");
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
  await restart();
  await playInvites(players, table);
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

  const shared = { xName: "Left", oName: "Right", oCharacterId: "mochi", requestId: "once" };
  const repeatable = { player: nameless, method: "StartSharedGame", request: shared };
  repeatable.roomId = (
    await players.play(await players.lobby(nameless, "StartSharedGame", shared), 4)
  ).id;
  const casual = await players.lobby(nameless, "StartComputerGame", { opponentId: "nino" });
  await players.once(await players.play(casual, 4), isTurnOfX);

  await players.call(ana, "PlayerService/SignIn", { idToken: await provider.idTokenFor("ana") });
  const { code } = await players.call(ben, "PlayerService/CreateDeviceCode");
  const subscription = { endpoint: `${origin}/push/1`, keys: new PushService().keys };
  await players.call(ben, "NotificationService/Subscribe", subscription);
  const waiting = await players.play(await table(), 4);
  const isOwed = ({ type, data }) => type === "turn.waiting" && data.room.id === waiting.id;
  const notice = await until(() => receiver.pushes > 0 && receiver.notices.find(isOwed));

  const reads = await readEverything(players);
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
  }
  for (const { id: roomId, rated, rules } of rooms.values()) {
    await read(undefined, "RoomService/WatchRoom", { roomId, afterVersion: 0 });
    if (!rated) continue;
    await read(undefined, "MatchmakingService/GetRatingChanges", { roomId });
    await read(undefined, "MatchmakingService/GetLeaderboard", { rules });
  }
  return reads;
}
