// Connect and gRPC-Web byte by byte: what no well-behaved client sends, and what one would hide.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { Server } from "./server.js";

const GUEST = "PlayerService/CreateGuest";
const WATCH = "RoomService/WatchRoom";
const JSON_TYPE = { "content-type": "application/json" };
const STREAM_TYPE = { "content-type": "application/connect+json" };
const BOMB = gzipSync(`{"name": "${" ".repeat(20_000_000)}"}`);

function envelope(flags, message, length = Buffer.byteLength(message)) {
  const prefix = Buffer.from([flags, 0, 0, 0, 0]);
  prefix.writeUInt32BE(length, 1);
  return Buffer.concat([prefix, Buffer.from(message)]);
}

function envelopes(bytes) {
  if (bytes.length === 0) return [];
  const end = 5 + bytes.readUInt32BE(1);
  return [{ flags: bytes[0], message: bytes.subarray(5, end) }, ...envelopes(bytes.subarray(end))];
}

/** With `finish` false the request is left hanging, so an answer shows that none was waited for. */
async function send(server, path, headers, body = "", { method = "POST", finish = true } = {}) {
  const sending = request(`${server.url}/noughts.v1.${path}`, { method, headers, agent: false });
  if (finish) sending.end(body);
  else sending.write(body);
  const [response] = await once(sending, "response");
  const bytes = await buffer(response);
  sending.destroy();
  return { status: response.statusCode, headers: response.headers, bytes };
}

const summary = ({ code, details }) => [code, details?.[0].debug.reason].join(" ").trim();

test("a bad unary request gets its HTTP status and a Connect error", async (t) => {
  const server = await Server.start(t);
  const malformed = [400, "invalid_argument INVALID_REQUEST"];
  const tooLarge = [429, "resource_exhausted REQUEST_TOO_LARGE"];
  const zipped = { ...JSON_TYPE, "content-encoding": "gzip" };
  for (const [expected, path, headers, body, options] of [
    [malformed, GUEST, JSON_TYPE, '{"name": "Ana"'],
    [malformed, GUEST, JSON_TYPE, '{"name": 7}'],
    [malformed, GUEST, JSON_TYPE, '["Ana"]'],
    [malformed, GUEST, JSON_TYPE, "{} {}"],
    [malformed, GUEST, JSON_TYPE, '{"name": "\\ud800"}'],
    [malformed, GUEST, JSON_TYPE, Buffer.from('{"name": "Zo\xeb"}', "latin1")],
    [malformed, GUEST, JSON_TYPE, `{"name": ${"[".repeat(60_000)}`],
    [malformed, "RoomService/ListGames", JSON_TYPE, '{"pageSize": 3000000000}'],
    [malformed, GUEST, { "content-type": "application/proto" }, Buffer.from([0xff, 0xff])],
    [malformed, GUEST, zipped, "{}"],
    [malformed, GUEST, zipped, gzipSync("{}").subarray(0, 12)],
    [malformed, GUEST, { ...JSON_TYPE, "connect-timeout-ms": "soon" }, "{}"],
    [malformed, GUEST, { ...JSON_TYPE, "connect-protocol-version": "2" }, "{}"],
    [tooLarge, GUEST, JSON_TYPE, `{"name": "${"x".repeat(3_000_000)}"}`],
    [tooLarge, GUEST, zipped, BOMB],
    [tooLarge, GUEST, { ...JSON_TYPE, "content-length": 1e12 }, "{", { finish: false }],
    [tooLarge, GUEST, JSON_TYPE, " ".repeat(70_000), { finish: false }],
    [[501, "unimplemented"], GUEST, { ...JSON_TYPE, "content-encoding": "br" }, "{}"],
    [[415, "unimplemented"], GUEST, {}, "{}"],
    [[415, "unimplemented"], GUEST, { "content-type": "text/plain" }, "{}"],
    [[415, "unimplemented"], GUEST, STREAM_TYPE, envelope(0, "{}")],
    [[415, "unimplemented"], WATCH, JSON_TYPE, "{}"],
    [[415, "unimplemented"], "RoomService/GetRoom?encoding=xml", {}, "", { method: "GET" }],
    [[405, "unimplemented"], `${GUEST}?encoding=json&message={}`, {}, "", { method: "GET" }],
    [[404, "unimplemented"], "RoomService/Nothing", JSON_TYPE, "{}"],
    [[401, "unauthenticated TOKEN_MISSING"], "PlayerService/GetMe", JSON_TYPE, "{}"],
    [[404, "not_found ROOM_NOT_FOUND"], "RoomService/GetRoom", JSON_TYPE, "{}"],
  ]) {
    const answer = await send(server, path, headers, body, options);
    const error = JSON.parse(answer.bytes);
    assert.deepEqual([answer.status, summary(error)], expected, error.message);
    assert.equal(answer.headers["content-type"], "application/json");
  }
});

test("JSON is taken as people really send it", async (t) => {
  const server = await Server.start(t);
  for (const [name, headers, body] of [
    [undefined, JSON_TYPE, ""],
    ["Ana", { "content-type": "Application/JSON; charset=UTF-8" }, '\ufeff{"name": "Ana"}\r\n'],
    [undefined, JSON_TYPE, "[]"],
    [undefined, { ...JSON_TYPE, "connect-timeout-ms": "9999999999" }, '{"name": null}'],
    ["Ana", { ...JSON_TYPE, "content-encoding": "gzip" }, gzipSync('{"name": "Ana"}')],
  ]) {
    const { status, bytes } = await send(server, GUEST, headers, body);
    assert.deepEqual([status, JSON.parse(bytes).player?.name], [200, name]);
  }
  const { token } = await server.call(GUEST);
  const { room } = await server.call("MatchmakingService/StartSharedGame", {}, token);
  const move = { room_id: room.id, move: { square: "0" }, game_number: 1, moveNumber: 1 };
  const moved = (await server.call("RoomService/MakeMove", move, token)).room;
  assert.deepEqual([moved.version, moved.game.moves], ["3", [{ square: 0 }]]);
  assert.equal((await server.call("InfoService/GetServerInfo")).claimAfter, "172800s");
});

test("an empty table may be either kind, and a path may start with two slashes", async (t) => {
  const server = await Server.start(t);
  const { token } = await server.call(GUEST);
  const { room } = await server.call("MatchmakingService/CreateInvite", { rules: [] }, token);
  assert.equal(room.rules.width, 3);
  await server.call("OpponentService/ReviewGame", { firstMark: "X", moves: {} }, token);

  const guest = { method: "POST", headers: JSON_TYPE, body: "{}" };
  assert.equal((await fetch(`${server.url}//noughts.v1.${GUEST}`, guest)).status, 200);
  for (const path of [
    "//client/noughts.js",
    `//r/${room.id}?a`,
    `/r/${room.id}。 come and play]`,
  ]) {
    assert.equal((await fetch(server.url + path)).status, 200, path);
  }
});

test("an unknown field is refused, and named with the nearest known one", async (t) => {
  const server = await Server.start(t);
  const { token } = await server.call(GUEST);
  const invite = "MatchmakingService/CreateInvite";
  for (const [method, request, unknown, nearest] of [
    [invite, { rules: { clocks: { initial: "60s" } } }, "rules.clocks", "rules.clock"],
    [
      invite,
      { rules: { clock: { Initial: "60s" } } },
      "rules.clock.Initial",
      "rules.clock.initial",
    ],
    ["RoomService/MakeMove", { roomId: "x", game: 1 }, "game", "gameNumber"],
    ["OpponentService/ReviewGame", { moves: [{ sqare: 1 }] }, "moves.sqare", "moves.square"],
    ["PlayerService/GetMe", { name: null }, "name", undefined],
  ]) {
    const headers = { ...JSON_TYPE, authorization: `Bearer ${token}` };
    const { bytes } = await send(server, method, headers, JSON.stringify(request));
    const { message, details } = JSON.parse(bytes);
    assert.equal(details[0].debug.reason, "INVALID_REQUEST");
    const named = [...message.matchAll(/"(.*?)"/g)].map(([, name]) => name);
    assert.deepEqual(named, nearest ? [unknown, nearest] : [unknown]);
  }
  assert.deepEqual(await server.call("RoomService/ListRooms", {}, token), {});
});

test("an enum's name may be short, and an unknown one is refused, not passed over", async (t) => {
  const server = await Server.start(t);
  const { token } = await server.call(GUEST);
  const start = (rules) => server.call("MatchmakingService/StartSharedGame", { rules }, token);
  const { room } = await start({ pieces: 3, movement: "adjacent", starter: "Starter_Loser" });
  const { movement, starter } = room.rules;
  assert.deepEqual([movement, starter], ["MOVEMENT_ADJACENT", "STARTER_LOSER"]);
  await assert.rejects(start({ pieces: 3, movement: "MOVEMENT_DIAGONAL" }), /INVALID_RULES/);

  const resign = (mark) => server.call("RoomService/Resign", { roomId: room.id, mark }, token);
  await assert.rejects(resign("0"), /INVALID_REQUEST/);
  assert.equal((await resign("O")).room.game.result.winner, "MARK_X");
});

test("a stream's error comes as its last envelope, under HTTP 200", async (t) => {
  const server = await Server.start(t);
  const { token } = await server.call(GUEST);
  const { room } = await server.call("MatchmakingService/CreateInvite", {}, token);
  const watch = JSON.stringify({ roomId: room.id });
  const malformed = "invalid_argument INVALID_REQUEST";
  const tooLarge = "resource_exhausted REQUEST_TOO_LARGE";
  for (const [expected, headers, body, options] of [
    ["unimplemented", {}, ""],
    [malformed, {}, watch],
    [malformed, {}, envelope(0, watch, 99)],
    ["unimplemented", {}, Buffer.concat([envelope(0, watch), envelope(0, watch)])],
    [malformed, {}, envelope(0, "{")],
    [malformed, {}, envelope(2, "{}")],
    ["internal", {}, envelope(1, gzipSync(watch))],
    [tooLarge, {}, envelope(0, "{", 2 ** 32 - 1), { finish: false }],
    [tooLarge, { "connect-content-encoding": "gzip" }, envelope(1, BOMB)],
    ["unimplemented", { "connect-content-encoding": "br" }, envelope(1, watch)],
    ["deadline_exceeded", { "connect-timeout-ms": 200 }, envelope(0, watch)],
  ]) {
    const answer = await send(server, WATCH, { ...STREAM_TYPE, ...headers }, body, options);
    const { flags, message } = envelopes(answer.bytes).at(-1);
    assert.deepEqual(
      [answer.status, flags, summary(JSON.parse(message).error)],
      [200, 2, expected],
    );
  }
});

test("large replies are zipped for those who accept it", async (t) => {
  const server = await Server.start(t);
  const { token } = await server.call(GUEST);
  let { room } = await server.call("MatchmakingService/StartSharedGame", {}, token);
  for (const method of Array(15).fill(["Resign", "OfferRematch"]).flat().concat("CloseRoom")) {
    ({ room } = await server.call(`RoomService/${method}`, { roomId: room.id }, token));
  }
  const ofRoom = JSON.stringify({ roomId: room.id });
  const list = (accepted) =>
    send(server, "RoomService/ListGames", { ...JSON_TYPE, "accept-encoding": accepted }, ofRoom);
  const [zipped, plain] = [await list("br, gzip"), await list("gzip;q=0")];
  assert.equal(zipped.headers["content-encoding"], "gzip");
  assert.deepEqual(gunzipSync(zipped.bytes), plain.bytes);

  const ask = JSON.stringify({ roomId: room.id, afterVersion: 0 });
  const gzip = { "connect-content-encoding": "gzip", "connect-accept-encoding": "gzip" };
  const stream = await send(server, WATCH, { ...STREAM_TYPE, ...gzip }, envelope(1, gzipSync(ask)));
  const [news, end] = envelopes(stream.bytes);
  assert.deepEqual([news.flags, JSON.parse(gunzipSync(news.message)).room], [1, room]);
  assert.deepEqual([end.flags, end.message.toString()], [2, "{}"]);
  assert.equal(stream.headers["connect-content-encoding"], "gzip");
  assert.equal(stream.headers["x-accel-buffering"], "no");
});

test("gRPC-Web takes base64 and gzip, and answers a bad frame with a status", async (t) => {
  const server = await Server.start(t);
  const named = Buffer.from("\x0a\x03Ana");
  const text = "application/grpc-web-text";
  const inText = { "content-type": text, accept: text };
  const { bytes } = await send(server, GUEST, inText, envelope(0, named).toString("base64"));
  const chunks = bytes.toString().match(/[^=]+=*/g);
  const [reply, trailers] = envelopes(Buffer.concat(chunks.map((it) => Buffer.from(it, "base64"))));
  assert.ok(reply.message.includes("Ana"));
  assert.match(trailers.message.toString(), /^grpc-status: ?0\r\n/);

  // A sender pads each chunk that it flushes, and may accept a list of types.
  const whole = envelope(0, named);
  const padded = [whole.subarray(0, 5), whole.subarray(5)].map((it) => it.toString("base64"));
  for (const accept of [`application/json, ${text};q=0.9`, "*/*"]) {
    const answer = await send(server, GUEST, { "content-type": text, accept }, padded.join(""));
    assert.match(answer.headers["content-type"], /grpc-web-text/);
    assert.ok(Buffer.from(answer.bytes.toString(), "base64").includes("Ana"));
  }

  const binary = { "content-type": "application/grpc-web+proto", "grpc-encoding": "gzip" };
  assert.ok(
    (await send(server, GUEST, binary, envelope(1, gzipSync(named)))).bytes.includes("Ana"),
  );
  for (const [status, headers, body] of [
    ["3", binary, envelope(0, named, 99)],
    ["3", inText, "not base64!"],
    ["3", { "content-type": "application/grpc-web+json" }, envelope(0, "{")],
    ["8", binary, envelope(1, BOMB)],
    ["12", { ...binary, "grpc-encoding": "br" }, envelope(1, named)],
  ]) {
    assert.equal((await send(server, GUEST, headers, body)).headers["grpc-status"], status);
  }
});

test("any origin may call, and may read errors", async (t) => {
  const server = await Server.start(t);
  const origin = "https://frontend.example";
  const wanted = "authorization,connect-protocol-version,content-type,x-grpc-web";
  const asking = {
    "access-control-request-method": "POST",
    "access-control-request-headers": wanted,
  };
  const preflight = await send(server, GUEST, { origin, ...asking }, "", { method: "OPTIONS" });
  assert.equal(preflight.status, 200);
  assert.equal(preflight.headers["access-control-allow-headers"], wanted);
  const refusal = await send(server, GUEST, { origin, ...JSON_TYPE }, "{");
  for (const { headers } of [preflight, refusal]) {
    assert.equal(headers["access-control-allow-origin"], "*");
  }
  assert.match(refusal.headers["access-control-expose-headers"], /grpc-status-details-bin/);
});
