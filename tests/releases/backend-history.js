// What a backend and its moderators do on a server before its data is stored.

import { MODERATOR_KEY } from "../web/players.js";
import { BACKEND, isOver } from "./players.js";
import { until } from "./waiting.js";

const FIRST_WINS = [0, 3, 1, 4, 2];

/** Gives calls that must stay refused, each with the token and the reason. */
export async function playBackendHistory(players) {
  const backend = (method, request) => players.call(BACKEND, `BackendService/${method}`, request);
  const member = async (externalId, details) => {
    const { player } = await backend("EnsurePlayer", { externalId, ...details });
    const request = { playerId: player.id };
    const { code } = await players.call(BACKEND, "ModerationService/RecoverPlayer", request);
    const redeeming = { code, requestId: externalId };
    const { token } = await players.call(undefined, "PlayerService/RedeemDeviceCode", redeeming);
    players.tokens[player.id] = token;
    return player.id;
  };
  const [ida, jon, kim] = [
    await member("pupil 1/ü", { name: "Ida", nameLocked: true, oidcSubject: "ida" }),
    await member("2", { name: "Jon" }),
    await member("3"),
  ];
  const match = async (request, xPlayerId = ida, oPlayerId = jon) =>
    (await backend("CreateMatch", { xPlayerId, oPlayerId, ...request })).room;

  const unattended = await match({ turnLimit: "10s" });
  await playMatches(players, match, kim);
  await playUntilRanked(players, match, [jon, kim]);
  const refusals = await moderate(players, match, kim);
  await players.once(unattended, isOver);

  const issue = async (ttl) => (await backend("IssueToken", { playerId: ida, ttl })).token;
  return [
    ...refusals,
    { token: await issue("86400s"), method: "PlayerService/DeleteMe", reason: "NOT_ALLOWED" },
    { token: await issue("1s"), method: "PlayerService/GetMe", reason: "TOKEN_EXPIRED" },
  ];
}

async function playMatches(players, match, spectator) {
  const terms = {
    series: { wins: 2 },
    rated: true,
    private: true,
    spectatorIds: [spectator],
    turnLimit: "86400s",
    metadata: { round: "1 <b>" },
    requestId: "round 1",
  };
  let series = await players.play(await match(terms), ...FIRST_WINS);
  for (const { playerId } of [series.x, series.o]) {
    series = await players.command(playerId, "OfferRematch", series);
  }
  await players.play(series, 4);

  const givenUp = await players.play(await match({ series: { wins: 3, maxGames: 5 } }), 4, 0);
  await players.command(givenUp.o.playerId, "Resign", givenUp, { wholeSeries: true });
}

/** Two who win by turns soon have established ratings. */
async function playUntilRanked(players, match, pair) {
  await until(async () => {
    const room = await players.play(await match({ rated: true }, ...pair.reverse()), ...FIRST_WINS);
    await players.ratingChanges(room);
    const { myEntry } = await players.call(pair[0], "MatchmakingService/GetLeaderboard");
    return myEntry.rank;
  });
}

async function moderate(players, match, member) {
  const act = (method, request) =>
    players.server.call(`ModerationService/${method}`, request, MODERATOR_KEY);
  const ruled = await players.play(await match(), 4, 0);
  await act("EndGame", { roomId: ruled.id, winner: "MARK_O" });
  await act("ForceCloseRoom", { roomId: (await match()).id });

  const rude = await players.guest("Rude");
  const seated = await match({}, rude, member);
  await act("RenamePlayer", { playerId: rude, name: "Kind", lock: true });
  await players.once(seated, ({ x }) => x.name === "Kind");

  const refusals = [];
  const refuse = async (reason, act) => {
    const playerId = await players.guest("Gone");
    refusals.push({ token: players.tokens[playerId], method: "RoomService/ListRooms", reason });
    await act(playerId);
    delete players.tokens[playerId];
  };
  const reason = "Two\nlines";
  await refuse("PLAYER_SUSPENDED", (playerId) => act("SuspendPlayer", { playerId, reason }));
  await refuse("TOKEN_INVALID", (playerId) => act("RevokeTokens", { playerId }));
  await refuse("TOKEN_INVALID", (playerId) => act("DeletePlayer", { playerId }));

  // The member's stored token is then one of a later generation.
  const old = players.tokens[member];
  const signingOut = players.call(member, "PlayerService/SignOutEverywhere", { requestId: "once" });
  players.tokens[member] = (await signingOut).token;
  return [...refusals, { token: old, method: "RoomService/ListRooms", reason: "TOKEN_INVALID" }];
}
