// What the dashboards show of a few rare events, on one quiet process that runs every service.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { startPostgres } from "../web/postgres.js";
import { Server } from "../web/server.js";
import {
  breakRoom,
  dashboards,
  metricsAddress,
  panelQueries,
  startPrometheus,
  untilNone,
  variableValues,
} from "./prometheus.js";

/** Starts a server on PostgreSQL. The database refuses to store `move`, and `fail` checks that. */
async function startServer(t, variables = {}) {
  const server = Object.assign(new Server(), { variables, logLevel: "off" });
  t.after(() => server.dispose());
  server.flags = [
    `--database-url=${await startPostgres(t)}`,
    `--secret=${"s".repeat(40)}`,
    `--metrics-listen=${metricsAddress(server)}`,
  ];
  await server.revive();
  const { token, player } = await server.call("PlayerService/CreateGuest");
  const { room } = await server.call("MatchmakingService/StartSharedGame", {}, token);
  await breakRoom(server, room.id);
  const move = () =>
    server.call("RoomService/MakeMove", { roomId: room.id, move: { square: 0 } }, token);
  return { server, player, move, fail: () => assert.rejects(move(), /SERVICE_UNAVAILABLE/) };
}

/** Waits until the lines of a panel's query add up to a figure that `isRight` accepts. */
async function untilShown(ask, title, isRight, legend = undefined) {
  const { expr } = panelQueries().find(
    (query) => query.title === title && (!legend || query.legend === legend),
  );
  await untilNone(async () => {
    const figure = (await ask(expr)).reduce((sum, { value }) => sum + Number(value[1]), 0);
    return isRight(figure) ? [] : [`${title} shows ${figure}`];
  });
}

const isAny = (figure) => figure > 0;
const isTwo = (figure) => Math.round(figure) === 2;

/** A string attribute as OTLP's protobuf has it. Both texts must be short. */
function attribute(key, value) {
  const field = (tag, text) => String.fromCharCode(tag, text.length) + text;
  return field(0x0a, key) + field(0x12, field(0x0a, value));
}

test("the first two failures after a start show", async (t) => {
  const { server, fail } = await startServer(t);
  const ask = await startPrometheus(t, { gateway: [server] });
  // At once, so that no scrape falls between them and starts a series at 1.
  await Promise.all([fail(), fail()]);
  await untilShown(ask, "The server's faults", isAny);
  await untilShown(ask, "Faults behind the gateway", isAny);
  await untilShown(ask, "Calls that fail", (share) => share === 1);
  await untilShown(ask, "Commits", isAny, "failed");
  await untilShown(ask, "Failed in this range", isTwo);
});

test("two failures before the first scrape show too", async (t) => {
  const { server, fail } = await startServer(t);
  await Promise.all([fail(), fail()]);
  await untilShown(await startPrometheus(t, { gateway: [server] }), "Failed in this range", isTwo);
});

test("a freeze shows as a stall, and as an outage that was given back", async (t) => {
  const { server } = await startServer(t, { NOUGHTS_OUTAGE_AFTER: "2s" });
  const ask = await startPrometheus(t, { gateway: [server] });
  server.process.kill("SIGSTOP");
  await pause(3000);
  server.process.kill("SIGCONT");
  await untilShown(ask, "Time stalled, since each start", (seconds) => seconds > 2);
  await untilShown(ask, "Outages given back, since each start", (seconds) => seconds > 2);
});

test("the searches by player and by trace id ask for what is sent", async (t) => {
  let sent = "";
  const collector = createServer(async (request, response) => {
    const spans = await buffer(request);
    sent += spans.toString("latin1");
    response.end();
  }).listen(0, "127.0.0.1");
  t.after(() => collector.close());
  await once(collector, "listening");
  const { server, player, move } = await startServer(t, {
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `http://127.0.0.1:${collector.address().port}/v1/traces`,
    OTEL_BSP_SCHEDULE_DELAY: "100",
  });
  const ask = await startPrometheus(t, { gateway: [server] });
  const [gateway] = await variableValues(ask, "gateway");
  const fill = (text) => text.replace("${gateway}", gateway).replace(/\$\{player.*?\}/, player.id);

  const panels = dashboards.flatMap((it) => it.panels);
  const [{ service, tags }] = panels.find(({ title }) => title === "All calls").targets;
  const { content } = panels.find(({ title }) => title === "By player and time").options;
  const link = new URL(fill(content.match(/\[all calls\]\((.*?)\)/)[1])).searchParams;
  const wanted = [
    ["service.name", fill(service)],
    ["service.name", link.get("service")],
    fill(tags).split("="),
    ...Object.entries(JSON.parse(link.get("tags"))),
  ];
  await untilNone(() =>
    wanted.filter((it) => !sent.includes(attribute(...it))).map((it) => `no span has ${it}`),
  );

  const { details } = await move().catch(({ message }) => JSON.parse(message));
  const traceId = details.find(({ type }) => type.endsWith("ErrorInfo")).debug.metadata.trace_id;
  assert.match(traceId, /^[\da-f]{32}$/);
  const bytes = Buffer.from(traceId, "hex").toString("latin1");
  await untilNone(() => (sent.includes(bytes) ? [] : [`no span is in the trace ${traceId}`]));
});
