// The source of dashboards/*.json. After a change here, run `npm run dashboards`.

import { writeFileSync } from "node:fs";
import { choice, dashboard, graph, link, searchLink, stat, traces } from "./panels.js";

const MAKE_MOVE = "noughts.v1.RoomService/MakeMove";
const SERVED = "rpc_server_call_duration_seconds";
const CALLED = "rpc_client_call_duration_seconds";
const COMMITS = "noughts_commit_duration_seconds";
const BATCHES = "noughts_commit_batch_size";
const THINKING = "noughts_opponent_think_duration_seconds";

// Players' calls are counted at the gateway, since the other services would count them again.
const PLAYERS = 'noughts_service="gateway"';
const FAILED = 'error_type!=""';
const CALLS = `${SERVED}_count{${PLAYERS}}`;
const FAULTS = `${SERVED}_count{${PLAYERS}, ${FAILED}}`;
const REFUSALS = `${SERVED}_count{${PLAYERS}, error_type="", noughts_error_reason!=""}`;
const MOVE_TIMES = `${SERVED}_bucket{${PLAYERS}, rpc_method="${MAKE_MOVE}"}`;

const rate = (series, ...labels) =>
  `sum${labels.length ? ` by (${labels.join(", ")}) ` : ""}(rate(${series}[$__rate_interval]))`;
const perMinute = (series, label) => `60 * ${rate(series, label)}`;
const quantile = (share, buckets, ...labels) =>
  `histogram_quantile(${share}, ${rate(buckets, "le", ...labels)})`;
const spread = (buckets) => ({ median: quantile(0.5, buckets), p99: quantile(0.99, buckets) });
// Faults have no series until the first one. Calls without faults are 0%, and no calls are no data.
const FAILED_SHARE = `(${rate(FAULTS)} or 0 * ${rate(CALLS)}) / (${rate(CALLS)} > 0)`;

const SLOW = "minDuration=${slow}";
const ERRORS = `tags=${encodeURIComponent('{"error":"true"}')}`;
const THIS_METHOD = "service=noughts-gateway&operation=${__field.labels.rpc_method}";
const THIS_SERVICE = "service=noughts-${__field.labels.noughts_service}";
const slowMoves = searchLink(
  "Slow moves",
  `service=noughts-gateway&operation=${MAKE_MOVE}&${SLOW}`,
);

const SERVICES = ["gateway", "rooms", "matchmaking", "opponent", "notifier"].map(
  (name) => `noughts-${name}`,
);
const service = choice("service", "Traces of", SERVICES);
const slow = choice("slow", "Slow means over", ["10ms", "25ms", "100ms", "250ms", "1s"], "100ms");

const health = dashboard("health", [service, slow], {
  Now: [
    stat("Alerts", "none", "count by (alertname, alertstate) (ALERTS)", {
      redFrom: 1,
      legend: "{{alertname}} ({{alertstate}})",
    })
      .textMode("value_and_name")
      .noValue("None")
      .dataLinks([link("What to do", "http://127.0.0.1:9090/alerts")]),
    stat("Replicas down", "none", 'sum(1 - up{job="noughts"})', { redFrom: 1 }),
    stat("Calls", "reqps", rate(CALLS)),
    stat("Calls that fail", "percentunit", FAILED_SHARE, { redFrom: 0.01 }).dataLinks([
      searchLink("Failed calls", `service=noughts-gateway&${ERRORS}`),
    ]),
    stat("A move, p99", "s", `${quantile(0.99, MOVE_TIMES)} >= 0`, { redFrom: 0.25 })
      .noValue("No moves")
      .dataLinks([slowMoves]),
    stat("Oldest work owed", "s", "max(noughts_work_oldest_age_seconds)", { redFrom: 30 }),
  ],
  "Players' calls": [
    graph("Calls", "reqps", { "{{rpc_method}}": rate(CALLS, "rpc_method") }),
    graph("The server's faults", "reqps", {
      "{{rpc_method}} {{error_type}}": rate(FAULTS, "rpc_method", "error_type"),
    })
      .noValue("None")
      .dataLinks([searchLink("Failed calls", `${THIS_METHOD}&${ERRORS}`)]),
    graph("Time to answer, p99", "s", {
      "{{rpc_method}}": quantile(0.99, `${SERVED}_bucket{${PLAYERS}}`, "rpc_method"),
    }).dataLinks([searchLink("Slow calls", `${THIS_METHOD}&${SLOW}`)]),
    graph("Refused by a limit", "reqps", {
      "{{noughts_limit}}": rate("noughts_refusals_total", "noughts_limit"),
    }).span(24),
  ],
  Traces: [
    traces("Slow traces", { service: "${service}", minDuration: "${slow}" }),
    traces("Failed traces", { service: "${service}", tags: "error=true" }),
  ],
  "Between services": [
    graph("Time to answer, p99", "s", {
      "{{noughts_service}}": quantile(0.99, `${CALLED}_bucket`, "noughts_service"),
    }).dataLinks([searchLink("Slow calls", `${THIS_SERVICE}&${SLOW}`)]),
    graph("Calls that fail or are refused", "reqps", {
      "{{noughts_service}} {{error_type}}": rate(
        `${CALLED}_count{${FAILED}}`,
        "noughts_service",
        "error_type",
      ),
    }).noValue("None"),
    graph("Connected to NATS", "bool_yes_no", { "{{instance}}": "noughts_nats_connected" }),
  ],
  Database: [
    graph("Commits", "ops", {
      all: rate(`${COMMITS}_count`),
      failed: rate(`${COMMITS}_count{${FAILED}}`),
    }),
    graph("Time to commit", "s", spread(`${COMMITS}_bucket`)),
    graph("Size of a commit's batch", "short", {
      mean: `${rate(`${BATCHES}_sum`)} / ${rate(`${BATCHES}_count`)}`,
    }),
  ],
  Processes: [
    graph("Up", "bool_yes_no", { "{{instance}}": 'up{job="noughts"}' }),
    graph("CPU, of one core", "percentunit", {
      "{{instance}}": rate("process_cpu_time_seconds_total", "instance"),
    }),
    graph("Memory", "bytes", { "{{instance}}": "process_memory_usage_bytes" }),
  ],
});

const games = dashboard("games", [slow], {
  Now: [
    // Every replica counts the whole database.
    stat("Open rooms", "short", "max(noughts_rooms_open)"),
    stat("Rooms being watched", "short", "sum(noughts_rooms_watched)"),
    stat("Spectators", "short", "sum(noughts_spectators)"),
    stat("Open streams", "short", "sum(noughts_streams_open)"),
    stat("Moves a second", "short", rate("noughts_moves_total")),
    stat("Games ended in this range", "short", "sum(increase(noughts_games_ended_total[$__range]))")
      .decimals(0)
      .noValue("0"),
  ],
  Games: [
    graph("Started, a minute", "short", {
      "{{noughts_room_mode}}": perMinute("noughts_games_started_total", "noughts_room_mode"),
    }),
    graph("Ended, a minute", "short", {
      "{{noughts_game_ending}}": perMinute("noughts_games_ended_total", "noughts_game_ending"),
    }),
    graph("Rooms and streams", "short", {
      "open rooms": "max(noughts_rooms_open)",
      "{{noughts_stream_kind}} streams": "sum by (noughts_stream_kind) (noughts_streams_open)",
      spectators: "sum(noughts_spectators)",
    }),
  ],
  Moves: [
    graph("Moves a second", "short", {
      "{{noughts_room_mode}}": rate("noughts_moves_total", "noughts_room_mode"),
    }),
    graph("Time to make a move", "s", spread(MOVE_TIMES)).dataLinks([slowMoves]),
    graph("Players' calls that are refused", "reqps", {
      "{{noughts_error_reason}}": rate(REFUSALS, "noughts_error_reason"),
    }).noValue("None"),
  ],
  Traces: [
    traces("Slow moves", { service: SERVICES[0], operation: MAKE_MOVE, minDuration: "${slow}" }),
    traces("Failed moves", { service: SERVICES[0], operation: MAKE_MOVE, tags: "error=true" }),
  ],
  "Quick match": [
    graph("Searching", "short", { players: "sum(noughts_queue_searching)" }),
    graph("Wait for a partner", "s", spread("noughts_queue_wait_duration_seconds_bucket")),
    graph("Oldest result not counted", "s", { age: "max(noughts_outbox_oldest_age_seconds)" }),
  ],
  Notices: [
    graph("Tries, a minute", "short", {
      "{{noughts_notice_channel}} {{noughts_notice_outcome}}": `60 * ${rate(
        "noughts_notices_total",
        "noughts_notice_channel",
        "noughts_notice_outcome",
      )}`,
    }),
    graph("Lag until delivered", "s", spread("noughts_notices_lag_seconds_bucket")),
    graph("Waiting", "short", { deliveries: "max(noughts_notices_waiting)" }),
  ],
  "The computer": [
    graph("Thinking time, p99", "s", {
      "{{noughts_opponent_id}}": quantile(0.99, `${THINKING}_bucket`, "noughts_opponent_id"),
    }).span(12),
    graph("Oldest work owed", "s", { overdue: "max(noughts_work_oldest_age_seconds)" }).span(12),
  ],
});

export const files = {
  "health.json": `${JSON.stringify(health, null, 2)}\n`,
  "games.json": `${JSON.stringify(games, null, 2)}\n`,
};

if (process.argv[1] === import.meta.filename) {
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(new URL(`dashboards/${name}`, import.meta.url), text);
  }
}
