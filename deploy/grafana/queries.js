// The queries, variables and links that the dashboards share.

import { choice, labelChoice, searchLink } from "./panels.js";

export const MAKE_MOVE = "noughts.v1.RoomService/MakeMove";
export const SERVED = "rpc_server_call_duration_seconds";
/** Players' calls are counted at the gateway, since the other services would count them again. */
export const PLAYERS = 'noughts_service="gateway"';
export const MOVE_TIMES = `${SERVED}_bucket{${PLAYERS}, rpc_method="${MAKE_MOVE}"}`;

export const rate = (series, ...labels) =>
  `sum${labels.length ? ` by (${labels.join(", ")}) ` : ""}(rate(${series}[$__rate_interval]))`;
export const perMinute = (series, ...labels) => `60 * ${rate(series, ...labels)}`;
export const quantile = (share, buckets, ...labels) =>
  `histogram_quantile(${share}, ${rate(buckets, "le", ...labels)})`;
export const spread = (buckets) => ({
  median: quantile(0.5, buckets),
  p99: quantile(0.99, buckets),
});

/**
 * How much a counter grew in the dashboard's time range. `increase` misses what a process counted
 * before its first scrape, so the whole value is taken from one that started in the range.
 */
export function totalInRange(counter) {
  // Each start has its own `target_info`, by its instance id.
  const started = "target_info unless last_over_time(target_info[1h] offset $__range)";
  const increase = `increase(${counter}[$__range])`;
  return `sum((${counter} and on (instance) (${started})) > ${increase} or ${increase})`;
}

export const slow = choice(
  "slow",
  "Slow means over",
  ["10ms", "25ms", "100ms", "250ms", "1s"],
  "100ms",
);
/** The name under which players' calls are traced: `noughts` if one process runs every service. */
export const gateway = labelChoice(
  "gateway",
  "Gateway",
  'target_info{service_name=~"noughts|noughts-gateway"}',
  "service_name",
);

export const AT_GATEWAY = "service=${gateway}";
export const SLOW = "minDuration=${slow}";
export const slowMoves = searchLink("Slow moves", `${AT_GATEWAY}&operation=${MAKE_MOVE}&${SLOW}`);
