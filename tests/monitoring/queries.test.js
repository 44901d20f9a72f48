// A real Prometheus scrapes real replicas, and is asked every panel's and alert's query.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { parse, stringify } from "yaml";
import { files } from "../../deploy/grafana/dashboards.js";
import { findProgram, runDuring } from "../web/programs.js";
import { startReplicas } from "../web/replicas.js";
import { BINARY, ownAddress, ROOT } from "../web/server.js";

const run = promisify(execFile);
const FOLDER = join(ROOT, "deploy/prometheus");
const readYaml = (name) => parse(readFileSync(join(FOLDER, name), "utf8"));
const metricsAddress = (server) => server.listen.replace(/\d+$/, "19464");

/** Waits until `findProblems` finds none. The limit is generous, since the machine may be busy. */
async function untilNone(findProblems) {
  const deadline = Date.now() + 60_000;
  for (;;) {
    const problems = await findProblems();
    if (problems.length === 0) return;
    assert.ok(Date.now() < deadline, problems.join("\n"));
    await pause(100);
  }
}

/** Gives a function that queries Prometheus, once Prometheus has scraped every replica. */
async function startPrometheus(t, replicas) {
  const config = readYaml("prometheus.yml");
  Object.assign(config.global, { scrape_interval: "1s", evaluation_interval: "1s" });
  config.rule_files = config.rule_files.map((name) => join(FOLDER, name));
  for (const group of config.scrape_configs[0].static_configs) {
    group.targets = replicas[group.labels.service].map(metricsAddress);
  }
  const address = `${ownAddress()}:19090`;
  await runDuring(t, (folder) => {
    writeFileSync(join(folder, "prometheus.yml"), stringify(config));
    const flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"];
    return { program: "prometheus", flags: [...flags, `--web.listen-address=${address}`] };
  });
  async function ask(query) {
    const response = await fetch(
      `http://${address}/api/v1/query?${new URLSearchParams({ query })}`,
    );
    assert.ok(response.ok, `${query}: ${await response.clone().text()}`);
    return (await response.json()).data.result;
  }
  await untilNone(async () => {
    const up = await ask("up == 1").catch(() => []);
    return up.length === Object.values(replicas).flat().length ? [] : [`${up.length} are scraped`];
  });
  return ask;
}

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
  // The database refuses to store this one room again, so a move in it is the server's fault.
  const database = rooms.flags.find((it) => it.startsWith("--database-url=")).split("=")[1];
  const refuse = `ALTER TABLE noughts_rooms.rooms ADD CHECK (id <> '${broken.id}') NOT VALID`;
  await run(findProgram("psql"), ["--no-psqlrc", "--command", refuse, database]);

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

/** The labels that a legend or an annotation fills in, or that a link does. */
function labelsIn(text) {
  const pattern = /\{\{(\w+)\}\}|labels\.(\w+)/g;
  return Array.from(text.matchAll(pattern), ([, inLegend, other]) => inLegend ?? other);
}

function panelQueries() {
  const panels = Object.values(files).flatMap((text) => JSON.parse(text).panels);
  return panels
    .filter(({ datasource }) => datasource?.type === "prometheus")
    .flatMap(({ title, targets, fieldConfig }) =>
      targets.map(({ expr, legendFormat }) => ({
        title,
        expr: expr.replaceAll(/\$__(rate_interval|range)\b/g, "5m"),
        labels: labelsIn(JSON.stringify([legendFormat, fieldConfig.defaults.links])),
      })),
    );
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
  const bare = expr.replaceAll(/\bby \(.*?\)|\[.*?\]|\b(or|and|unless)\b/g, "");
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

  await t.test("the reply names its format, without which Prometheus 3 refuses it", async () => {
    const { headers } = await fetch(`http://${metricsAddress(replicas.gateway[0])}/metrics`);
    assert.match(headers.get("content-type"), /^(text\/plain|application\/openmetrics-text)/);
  });
});
