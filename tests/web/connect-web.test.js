// The official browser client, in each of its modes, against the real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { durationMs, DurationSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { MatchmakingService } from "../../clients/examples/typescript/gen/noughts/v1/matchmaking_service_pb.js";
import { PlayerService } from "../../clients/examples/typescript/gen/noughts/v1/player_service_pb.js";
import { RoomService } from "../../clients/examples/typescript/gen/noughts/v1/room_service_pb.js";
import { Server } from "./server.js";

const MODES = {
  "Connect JSON": [createConnectTransport, {}],
  "Connect binary": [createConnectTransport, { useBinaryFormat: true }],
  "Connect JSON with GET": [createConnectTransport, { useHttpGet: true }],
  "Connect binary with GET": [createConnectTransport, { useHttpGet: true, useBinaryFormat: true }],
  "gRPC-Web binary": [createGrpcWebTransport, {}],
  "gRPC-Web JSON": [createGrpcWebTransport, { useBinaryFormat: false }],
};

const failure = (code, reason) => (error) => {
  assert.ok(error instanceof ConnectError, error);
  assert.equal(Code[error.code], Code[code], error.message);
  const { value } = error.details.find(({ type }) => type === "google.rpc.ErrorInfo");
  // An ErrorInfo starts with its reason: a tag, a length and the text.
  const sent = Buffer.from(value.subarray(2, 2 + value[1])).toString();
  assert.equal(sent, reason);
  return true;
};

/** The milliseconds in an error's RetryInfo, whose one field is a Duration. */
function retryDelay({ details }) {
  const reader = new BinaryReader(
    details.find(({ type }) => type === "google.rpc.RetryInfo").value,
  );
  assert.equal(reader.tag()[0], 1);
  return durationMs(fromBinary(DurationSchema, reader.bytes()));
}

/** Repeats a call until it is refused, and gives the error. */
async function refusalOf(call) {
  for (let count = 0; count < 1000; count++) {
    const error = await call().then(
      () => {},
      (error) => error,
    );
    if (error && error.code !== Code.NotFound) return error;
  }
  assert.fail("No limit was met.");
}

for (const [mode, [createTransport, options]] of Object.entries(MODES)) {
  test(mode, async (t) => {
    const server = await Server.start(t);
    const verbs = new Set();
    const transport = createTransport({
      ...options,
      baseUrl: server.url,
      fetch: (url, init) => (verbs.add(init.method), fetch(url, init)),
    });
    const [players, matchmaking, rooms] = [PlayerService, MatchmakingService, RoomService].map(
      (service) => createClient(service, transport),
    );
    const { token } = await players.createGuest({});
    const me = { headers: { authorization: `Bearer ${token}` } };
    const start = async () => (await matchmaking.startSharedGame({ xName: "Zoë 🦊" }, me)).room.id;

    await t.test("plays a game and watches it to the end", async () => {
      const roomId = await start();
      const stream = rooms.watchRoom({ roomId, afterVersion: 0n })[Symbol.asyncIterator]();
      const messages = [(await stream.next()).value];
      for (const square of [0, 3, 1, 4, 2]) await rooms.makeMove({ roomId, move: { square } }, me);
      await rooms.closeRoom({ roomId }, me);
      for (let next; !(next = await stream.next()).done;) messages.push(next.value);

      const versions = messages.flatMap(({ events }) => events.map(({ version }) => version));
      assert.deepEqual(versions, [1n, 2n, 3n, 4n, 5n, 6n, 7n, 8n, 9n]);
      const { room } = await rooms.getRoom({ roomId: `${server.url}/r/${roomId}?a=b&c#d` });
      assert.deepEqual(messages.at(-1).room, room);
      assert.deepEqual([room.x.name, room.game.board], ["Zoë 🦊", "XXXOO...."]);
      assert.equal(verbs.has("GET"), Boolean(options.useHttpGet));
    });

    await t.test("gets each error with its reason", async () => {
      const move = { roomId: await start(), move: { square: 9 } };
      const nowhere = { roomId: "nowhere" };
      for (const [attempt, code, reason] of [
        [() => rooms.makeMove(move), Code.Unauthenticated, "TOKEN_MISSING"],
        [() => rooms.makeMove(move, me), Code.InvalidArgument, "INVALID_SQUARE"],
        [() => rooms.claimWin(move, me), Code.FailedPrecondition, "CLAIM_NOT_ALLOWED"],
        [() => rooms.getRoom(nowhere), Code.NotFound, "ROOM_NOT_FOUND"],
        [() => rest(rooms.watchRoom(nowhere)), Code.NotFound, "ROOM_NOT_FOUND"],
        [
          () => players.createGuest({ name: "x".repeat(70_000) }),
          Code.ResourceExhausted,
          "REQUEST_TOO_LARGE",
        ],
      ]) {
        await assert.rejects(attempt, failure(code, reason));
      }
    });

    await t.test("is told when to try again, by a call and by a stream", async () => {
      for (const [call, longestWait] of [
        [() => players.redeemDeviceCode({ code: "00000-00000" }), 10_000],
        [() => rest(players.exportMyData({}, me)), 60_000],
      ]) {
        const error = await refusalOf(call);
        failure(Code.ResourceExhausted, "RATE_LIMITED")(error);
        const delay = retryDelay(error);
        assert.ok(delay > 0 && delay <= longestWait, `${delay} ms`);
        assert.match(error.rawMessage, /Try again in (a moment|\d+ seconds)\.$/);
      }
    });

    await t.test("has its deadline kept, and is told when the server stops", async () => {
      const roomId = await start();
      await assert.rejects(rest(rooms.watchRoom({ roomId }, { timeoutMs: 300 })), {
        code: Code.DeadlineExceeded,
      });
      const stream = rooms.watchRoom({ roomId })[Symbol.asyncIterator]();
      await stream.next();
      const ended = rest({ [Symbol.asyncIterator]: () => stream });
      await Promise.all([
        assert.rejects(ended, failure(Code.Unavailable, "SERVICE_UNAVAILABLE")),
        server.kill("SIGTERM"),
      ]);
    });
  });
}

async function rest(stream) {
  const messages = [];
  for await (const message of stream) messages.push(message);
  return messages;
}
