// Whether the server is well, and if not, which part of it.

import { dashboard, graph, labelChoice, link, searchLink, stat, traces } from "./panels.js";
import {
  AT_GATEWAY,
  gateway,
  MOVE_TIMES,
  perMinute,
  PLAYERS,
  quantile,
  rate,
  SERVED,
  SLOW,
  slow,
  slowMoves,
  spread,
  totalInRange,
} from "./queries.js";

const CALLED = "rpc_client_call_duration_seconds";
const COMMITS = "noughts_commit_duration_seconds";
const BATCHES = "noughts_commit_batch_size";
const CALLS = `${SERVED}_count{${PLAYERS}}`;

// A histogram's series appear at their first value, which a rate misses. These counters start at 0.
const FAULTS = `noughts_calls_failed_total{${PLAYERS}}`;
const INNER_FAULTS = 'noughts_calls_failed_total{noughts_service!="gateway"}';
const SOUND_CALLS = `${rate(`${SERVED}_count{${PLAYERS}, error_type=""}`)} or vector(0)`;
// With no calls, this has no data.
const FAILED_SHARE = `${rate(FAULTS)} / (${rate(FAULTS)} + (${SOUND_CALLS}) > 0)`;
const QUICK_COMMITS = `${COMMITS}_bucket{le="0.5"}`;

const THIS_METHOD = `${AT_GATEWAY}&operation=\${__field.labels.rpc_method}`;
const THIS_SERVICE = "service=noughts-${__field.labels.noughts_service}";
const failedCalls = searchLink(
  "Failed calls",
  `${AT_GATEWAY}&tags=${encodeURIComponent('{"error":"true"}')}`,
);

const service = labelChoice("service", "Traces of", 'target_info{job="noughts"}', "service_name");

export const health = dashboard("health", [gateway, service, slow], {
  Now: [
    stat("Alerts", "none", "count by (alertname, alertstate) (ALERTS)", {
      redFrom: 1,
      legend: "{{alertname}} ({{alertstate}})",
    })
      .description("Alerts that are firing or pending. The link says what to do about each.")
      .span(6)
      .textMode("value_and_name")
      .noValue("None")
      .dataLinks([link("What to do", "http://127.0.0.1:9090/alerts")]),
    ...[
      stat("Replicas down", "none", 'sum(1 - up{job="noughts"})', { redFrom: 1 }).description(
        "Processes that did not answer Prometheus's latest scrape.",
      ),
      stat("Calls", "reqps", rate(CALLS)).description("Players' calls, counted at the gateways."),
      stat("Calls that fail", "percentunit", FAILED_SHARE, { redFrom: 0.01 })
        .description("The share of players' calls that are failing by the server's fault.")
        .noValue("No calls")
        .dataLinks([failedCalls]),
      stat("Failed in this range", "short", totalInRange(FAULTS), { redFrom: 1 })
        .description("Players' calls that failed by the server's fault in the chosen time range.")
        .decimals(0)
        .dataLinks([failedCalls]),
      stat("A move, p99", "s", `${quantile(0.99, MOVE_TIMES)} >= 0`, { redFrom: 0.25 })
        .description("One move in a hundred takes longer at the gateway. The network is left out.")
        .noValue("No moves")
        .dataLinks([slowMoves]),
      stat("Most overdue job", "s", "max(noughts_work_oldest_age_seconds)", {
        redFrom: 30,
      }).description("How late the most overdue computer move, timeout or idle close is."),
    ].map((panel) => panel.span(3)),
  ],
  "Players' calls": [
    graph("Calls", "reqps", { "{{rpc_method}}": rate(CALLS, "rpc_method") }).description(
      "Calls by method. A stream counts once, when it opens.",
    ),
    graph("The server's faults", "reqps", { "{{error_type}}": rate(FAULTS, "error_type") })
      .description(
        "Failed calls by gRPC code. Players' mistakes, such as a taken square, are left out.",
      )
      .dataLinks([failedCalls]),
    graph("Time to answer, p99", "s", {
      "{{rpc_method}}": quantile(0.99, `${SERVED}_bucket{${PLAYERS}}`, "rpc_method"),
    })
      .description("One call in a hundred takes longer. For a stream, this is the time to open it.")
      .dataLinks([searchLink("Slow calls", `${THIS_METHOD}&${SLOW}`)]),
    graph("Refused by a limit", "reqps", {
      "{{noughts_limit}}": rate("noughts_refusals_total", "noughts_limit"),
    })
      .description("Refusals by each limit on a player or an address. docs/security.md lists them.")
      .span(12),
    graph("Connections shed, a minute", "short", {
      "{{instance}}": perMinute("noughts_connections_shed_total", "instance"),
    })
      .description(
        "Connections closed at once because the limit on open files was near. Raise `ulimit -n`.",
      )
      .span(12),
  ],
  Traces: [
    traces("Slow traces", { service: "${service}", minDuration: "${slow}" }).description(
      "The latest traces with a slow span in the service chosen above.",
    ),
    traces("Failed traces", { service: "${service}", tags: "error=true" }).description(
      "The latest traces with a failed span in the service chosen above.",
    ),
  ],
  "Between services": [
    graph("Time to answer, p99", "s", {
      "{{noughts_service}}": quantile(0.99, `${CALLED}_bucket`, "noughts_service"),
    })
      .description("Calls to each service, as timed by their callers. One process makes none.")
      .dataLinks([searchLink("Slow calls", `${THIS_SERVICE}&${SLOW}`)]),
    graph("Faults behind the gateway", "reqps", {
      "{{noughts_service}}": rate(INNER_FAULTS, "noughts_service"),
      "calls to {{noughts_service}}": rate(`${CALLED}_count{error_type!=""}`, "noughts_service"),
    }).description(
      "The calls that each service failed, and the calls to it that failed as its callers saw " +
        "them. Only callers see a service that cannot be reached, from their second failure on.",
    ),
    graph("Connected to NATS", "bool_yes_no", {
      "{{instance}}": "noughts_nats_connected",
    }).description("Without NATS, news from other replicas is up to a second late."),
  ],
  Database: [
    graph("Commits", "ops", {
      all: rate(`${COMMITS}_count`),
      failed: rate("noughts_commits_failed_total"),
    }).description("Commits of changes to rooms. The log has the database's error for a failure."),
    graph("Time to commit", "s", spread(`${COMMITS}_bucket`)).description(
      "The time to store one batch of changes. Every move waits for its batch.",
    ),
    graph("Slow commits, a minute", "short", {
      "{{instance}}": `${perMinute(`${COMMITS}_count`, "instance")} - ${perMinute(QUICK_COMMITS, "instance")}`,
    })
      .description(
        "Commits of over 500 ms, which can be too few to move the p99. In a move's trace, " +
          "`wait for the commit before` is time queued behind one, and `wait for the room` is " +
          "time behind an earlier change of the same room.",
      )
      .dataLinks([slowMoves]),
    graph("Size of a commit's batch", "short", {
      mean: `${rate(`${BATCHES}_sum`)} / ${rate(`${BATCHES}_count`)}`,
    }).description("Changes that share a commit. It grows with the load and the time to commit."),
  ].map((panel) => panel.span(6)),
  // These are totals, since a process is not scraped during a long gap and a rate would miss it.
  "Stalls and outages": [
    graph("Time stalled, since each start", "s", {
      "{{instance}}": "noughts_process_stall_time_seconds_total",
    }).description(
      "Each step up is 500 ms or more in which the process could not run: it was frozen, " +
        'swapped out, throttled or had a blocked thread. Its log says "this process stalled for".',
    ),
    graph("Outages given back, since each start", "s", {
      "{{instance}}": "noughts_outage_time_seconds_total",
    }).description(
      "Each step up is time in which nobody could move, and which every game's clock got back. " +
        "One replica counts it, once the outage is over.",
    ),
  ].map((panel) => panel.span(12)),
  Processes: [
    graph("Up", "bool_yes_no", { "{{instance}}": 'up{job="noughts"}' }).description(
      "Whether each process answered Prometheus's scrape.",
    ),
    graph("CPU, of one core", "percentunit", {
      "{{instance}}": rate("process_cpu_time_seconds_total", "instance"),
    }).description("User and system time. Two busy cores are 200%."),
    graph("Memory", "bytes", { "{{instance}}": "process_memory_usage_bytes" }).description(
      "Each process's resident memory.",
    ),
  ],
});
