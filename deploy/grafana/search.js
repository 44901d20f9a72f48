// From a player and a time, or from an error's trace id, to the trace.

import { dashboard, note, searchUrl, textBox, traces, traceUrl } from "./panels.js";
import { AT_GATEWAY, gateway, SLOW, slow } from "./queries.js";

const PLAYER_ID = "noughts.player.id";
const THIS_PLAYER = `${PLAYER_ID}=\${player}`;
const IN_JAEGER = `${AT_GATEWAY}&tags=%7B%22${PLAYER_ID}%22:%22\${player:percentencode}%22%7D`;

const variables = [textBox("player", "Player id"), textBox("trace", "Trace id"), gateway, slow];
const calls = (title, search) =>
  traces(title, { service: "${gateway}", tags: THIS_PLAYER, ...search });

export const search = dashboard("traces", variables, {
  "An error": [
    // A link, since Grafana's Jaeger source does not fill a variable into a query by trace id.
    note(
      "By trace id",
      "Paste the error's `trace_id` into **Trace id**, and " +
        `[open the trace](${traceUrl("${trace:percentencode}")}).`,
    ).description("Jaeger has the trace only if it was sampled and is among the latest 100,000."),
  ],
  "A player": [
    note(
      "By player and time",
      "Paste the id from `noughts admin players NAME` into **Player id**, and set the time range. " +
        `Jaeger also lists the player's [slow calls](${searchUrl(`${IN_JAEGER}&${SLOW}`)}) ` +
        `and [all calls](${searchUrl(IN_JAEGER)}).`,
    ).description("If every call was quick, the time was lost before the gateway or after it."),
    calls("Slow calls", { minDuration: "${slow}" }).description(
      "The player's latest calls that took longer than the time chosen above.",
    ),
    calls("Failed calls", { tags: `${THIS_PLAYER} error=true` }).description(
      "The player's latest calls that failed by the server's fault.",
    ),
    calls("All calls").description("The player's latest calls, refused ones among them.").span(24),
  ],
});
