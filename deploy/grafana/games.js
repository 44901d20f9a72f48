// What is being played, and the work that follows from it.

import { dashboard, graph, stat, traces } from "./panels.js";
import {
  gateway,
  MAKE_MOVE,
  MOVE_TIMES,
  perMinute,
  PLAYERS,
  quantile,
  rate,
  SERVED,
  slow,
  slowMoves,
  spread,
  totalInRange,
} from "./queries.js";

const THINKING = "noughts_opponent_think_duration_seconds";
const REFUSALS = `${SERVED}_count{${PLAYERS}, error_type="", noughts_error_reason!=""}`;
const MOVES = { service: "${gateway}", operation: MAKE_MOVE };

const tries = (channel) => ({
  "{{noughts_notice_outcome}}": perMinute(
    `noughts_notices_total{noughts_notice_channel="${channel}"}`,
    "noughts_notice_outcome",
  ),
});

export const games = dashboard("games", [gateway, slow], {
  Now: [
    // Every replica counts the whole database.
    stat("Open rooms", "short", "max(noughts_rooms_open)").description(
      "Rooms that have not closed, whether or not anybody is there.",
    ),
    stat("Rooms being watched", "short", "sum(noughts_rooms_watched)").description(
      "Rooms with a stream open.",
    ),
    stat("Spectators", "short", "sum(noughts_spectators)").description("Watchers without a seat."),
    stat("Open streams", "short", "sum(noughts_streams_open)").description(
      "Streams of rooms and of inboxes.",
    ),
    stat("Moves a second", "short", rate("noughts_moves_total")).description(
      "Moves stored, the computer's among them.",
    ),
    stat("Games ended in this range", "short", totalInRange("noughts_games_ended_total"))
      .description("Games that ended in the chosen time range, in any way.")
      .decimals(0)
      .noValue("0"),
  ],
  Games: [
    graph("Started, a minute", "short", {
      "{{noughts_room_mode}}": perMinute("noughts_games_started_total", "noughts_room_mode"),
    }).description("Games started, by kind of room."),
    graph("Ended, a minute", "short", {
      "{{noughts_game_ending}}": perMinute("noughts_games_ended_total", "noughts_game_ending"),
    }).description("Games ended, by how. A jump in timeouts can mean that players are cut off."),
    graph("Rooms and streams", "short", {
      "open rooms": "max(noughts_rooms_open)",
      "{{noughts_stream_kind}} streams": "sum by (noughts_stream_kind) (noughts_streams_open)",
      spectators: "sum(noughts_spectators)",
    }).description("Open rooms, open streams by kind, and watchers without a seat."),
  ],
  Moves: [
    graph("Moves a second", "short", {
      "{{noughts_room_mode}}": rate("noughts_moves_total", "noughts_room_mode"),
    }).description("Moves stored, by kind of room."),
    graph("Time to make a move", "s", spread(MOVE_TIMES))
      .description("From a move's arrival at the gateway to its reply, the commit included.")
      .dataLinks([slowMoves]),
    graph("Players' calls that are refused", "reqps", {
      "{{noughts_error_reason}}": rate(REFUSALS, "noughts_error_reason"),
    })
      .description(
        "Refusals that are not the server's fault, by reason. The first of each kind after a " +
          "start is not shown.",
      )
      .noValue("None"),
  ],
  Traces: [
    traces("Slow moves", { ...MOVES, minDuration: "${slow}" }).description(
      "The latest moves that took longer than the time chosen above.",
    ),
    traces("Failed moves", { ...MOVES, tags: "error=true" }).description(
      "The latest moves that failed by the server's fault.",
    ),
  ],
  "Quick match": [
    graph("Searching", "short", { players: "sum(noughts_queue_searching)" }).description(
      "Players who are waiting for a partner.",
    ),
    graph(
      "Wait for a partner",
      "s",
      spread("noughts_queue_wait_duration_seconds_bucket"),
    ).description("How long the searches that found a partner took."),
  ].map((panel) => panel.span(12)),
  Results: [
    graph("Lag of the feed of results", "s", {
      "{{noughts_feed_reader}}": "max by (noughts_feed_reader) (noughts_feed_lag_seconds)",
    }).description(
      "How long the oldest finished game has waited to enter the feed (`api`), or to be handed " +
        "to the notifier (`webhook`, only with `--webhook-results`).",
    ),
    graph("Lag of ratings", "s", { ratings: "max(noughts_outbox_oldest_age_seconds)" }).description(
      "How long the oldest rated game has waited for matchmaking to rate it.",
    ),
  ].map((panel) => panel.span(12)),
  Notices: [
    graph("Pushes, a minute", "short", tries("push")).description(
      "Tries by outcome. `refused` is a push service's 401 or 403 to the server's signature: set " +
        "`--push-contact`. A few failures are normal, since any player can subscribe an endpoint.",
    ),
    graph("Webhooks, a minute", "short", tries("webhook")).description(
      "Tries by outcome. `held` waits while the player is watching, and `dropped` was no longer " +
        "needed.",
    ),
    graph("Lag until delivered", "s", spread("noughts_notices_lag_seconds_bucket")).description(
      "From when a push or webhook was due until it was delivered, retries included.",
    ),
    graph("Waiting", "short", { deliveries: "max(noughts_notices_waiting)" }).description(
      "Pushes and webhooks that are stored and not yet delivered.",
    ),
  ].map((panel) => panel.span(6)),
  "The computer": [
    graph("Thinking time, p99", "s", {
      "{{noughts_opponent_id}}": quantile(0.99, `${THINKING}_bucket`, "noughts_opponent_id"),
    }).description("One move in a hundred takes each opponent longer to choose."),
    graph("Most overdue job", "s", { overdue: "max(noughts_work_oldest_age_seconds)" }).description(
      "How late the most overdue computer move, timeout or idle close is.",
    ),
  ].map((panel) => panel.span(12)),
});
