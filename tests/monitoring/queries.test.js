// A real Prometheus scrapes real replicas, and is asked every panel's and alert's query.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { promisify } from "node:util";
import { startReplicas } from "../web/replicas.js";
import { BINARY } from "../web/server.js";
import {
  breakRoom,
  labelsIn,
  metricsAddress,
  panelQueries,
  readYaml,
  startPrometheus,
  untilNone,
  variableValues,
} from "./prometheus.js";

const run = promisify(execFile);

/** Starts a webhook receiver, and gives the server flags that send every notice there. */
async function startWebhook(t) {
  const receiver = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  t.after(() => receiver.close());
  await once(receiver, "listening");
  const url = `http://127.0.0.1:${receiver.address().port}`;
  return [`--webhook-url=${url}`, `--webhook-secret=whsec_${"A".repeat(32)}`, "--notify-after=0s"];
}

/** Opens a stream, which stays open until the test ends. */
async function watch(t, gateway, method, request, token) {
  const message = Buffer.from(JSON.stringify(request));
  const response = await fetch(`${gateway.url}/noughts.v1.RoomService/${method}`, {
    method: "POST",
    headers: { "content-type": "application/connect+json", authorization: `Bearer ${token}` },
    body: Buffer.concat([Buffer.from([0, 0, 0, 0, message.length]), message]),
  });
  const reader = response.body.getReader();
  t.after(() => reader.cancel().catch(() => {}));
  const { value } = await reader.read();
  assert.equal(value[0], 0, `${method} ended: ${Buffer.from(value)}`);
}

/** Gives a function that does some of everything that the dashboards show. */
async function prepareLoad(t, { gateway: [gateway], rooms: [rooms] }) {
  const { token } = await gateway.call("PlayerService/CreateGuest", { name: "Ana" });
  const spectator = await gateway.call("PlayerService/CreateGuest", { name: "Ben" });
  const call = (method, request) => gateway.call(method, request, token);
  const move = (roomId, square) => call("RoomService/MakeMove", { roomId, move: { square } });

  const { room: broken } = await call("MatchmakingService/StartSharedGame");
  await move(broken.id, 0);
  await watch(t, gateway, "WatchRoom", { roomId: broken.id }, spectator.token);
  await watch(t, gateway, "WatchInbox", {}, token);
  await breakRoom(rooms, broken.id);

  return async () => {
    await run(BINARY, ["bench", "--url", gateway.url, "--rooms=3", "--seconds=1", "--rate=90"]);
    await run(BINARY, ["bench", "--url", gateway.url, "--pairs", "2"]);
    const { room } = await call("MatchmakingService/StartComputerGame", { opponentId: "nino" });
    await move(room.id, 4);
    await untilNone(async () => {
      const { game } = (await call("RoomService/GetRoom", { roomId: room.id })).room;
      return game.moves.length === 2 ? [] : ["the computer has not replied"];
    });
    await assert.rejects(move(room.id, 4), /SQUARE_TAKEN/);
    await assert.rejects(move(broken.id, 1), /SERVICE_UNAVAILABLE/);
  };
}

function alertQueries() {
  const alerts = readYaml("alerts.yml").groups.flatMap(({ rules }) => rules);
  return alerts.map(({ alert, expr, annotations }) => {
    const threshold = /\s(>|<|==) [\d.]+$/;
    assert.match(expr, threshold);
    const labels = labelsIn(JSON.stringify(annotations));
    return { title: alert, expr: expr.replace(threshold, ""), labels };
  });
}

/** Each metric that a query names, with its filter. An `or` could hide one that matches nothing. */
function selectorsIn(expr) {
  const bare = expr.replaceAll(/\b(by|on) \(.*?\)|\[.*?\]|\b(or|and|unless|offset)\b/g, "");
  const words = bare.match(/\b[a-z_]\w*(\{.*?\}|\s*\()?/gi);
  return words.filter((word) => !word.endsWith("("));
}

async function problemsWith({ title, expr, labels }, ask) {
  const problems = [];
  const series = (await ask(expr)).filter(({ value }) => Number.isFinite(Number(value[1])));
  if (series.length === 0) problems.push(`no data from ${expr}`);
  for (const label of labels) {
    if (series.some(({ metric }) => !metric[label])) problems.push(`no label ${label}`);
  }
  for (const selector of selectorsIn(expr)) {
    if ((await ask(`count(${selector})`)).length === 0) problems.push(`no series is ${selector}`);
  }
  return problems.map((problem) => `${title}: ${problem}`);
}

test("every panel's and alert's query has data from replicas under load", async (t) => {
  const webhook = await startWebhook(t);
  const replicas = await startReplicas(t, (it) => [
    `--metrics-listen=${metricsAddress(it)}`,
    "--unlimited-addresses=127.0.0.1",
    "--webhook-results=on",
    ...webhook,
  ]);
  const ask = await startPrometheus(t, replicas);
  const load = await prepareLoad(t, replicas);
  const queries = [...panelQueries(), ...alertQueries()];
  // A rate needs its series to grow between two scrapes, so the load goes on until all have.
  await untilNone(async () => {
    await load();
    const problems = [];
    for (const query of queries) problems.push(...(await problemsWith(query, ask)));
    return problems;
  });

  await t.test("the figures that replicas share are added up rightly", async () => {
    const expected = { Spectators: "1", "Replicas down": "0", "Open streams": "2" };
    await untilNone(async () => {
      const problems = [];
      for (const [title, figure] of Object.entries(expected)) {
        const [{ value }] = await ask(queries.find((query) => query.title === title).expr);
        if (value[1] !== figure) problems.push(`${title} is ${value[1]}, not ${figure}`);
      }
      return problems;
    });
  });

  await t.test(
    "traces are searched for at the gateway, unless another service is chosen",
    async () => {
      assert.deepEqual(await variableValues(ask, "gateway"), ["noughts-gateway"]);
      const names = Object.keys(replicas).map((name) => `noughts-${name}`);
      assert.deepEqual(await variableValues(ask, "service"), names.sort());
    },
  );

  await t.test("the reply names its format, without which Prometheus 3 refuses it", async () => {
    const { headers } = await fetch(`http://${metricsAddress(replicas.gateway[0])}/metrics`);
    assert.match(headers.get("content-type"), /^(text\/plain|application\/openmetrics-text)/);
  });
});
