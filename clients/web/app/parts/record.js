// The player's own wins, draws and losses.

import { gameName } from "../game/variations.js";
import { client } from "../state/player.js";
import { buttons, hint, waitingLine } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { facts, t } from "../ui/words.js";

/** @import { BoardStats, GetPlayerStatsResponse } from "../../public/client/noughts.js" */

/** @param {AbortSignal} signal */
export function recordPanel(signal) {
  /** @type {GetPlayerStatsResponse | undefined} */
  let stats;
  const loading = new Task(
    async () => (stats = await client.getPlayerStats({}, { signal })),
    signal,
  );
  loading.run();

  return () => {
    if (loading.problem) return [loading.problemLine(), buttons(loading.button(t("try-again")))];
    if (!stats) return [waitingLine(t("loading"))];
    if (!stats.boards) return [html("p", {}, t("record-none"))];
    return [
      html("p", {}, html("b", {}, score(stats))),
      html("ul", { class: "record" }, stats.boards.map(row)),
      hint(t("record-detail")),
    ];
  };
}

/** @param {GetPlayerStatsResponse | BoardStats} stats */
const score = ({ wins = 0, draws = 0, losses = 0 }) => t("score-line", { wins, draws, losses });

/** @param {BoardStats} board */
const row = (board) =>
  html(
    "li",
    { class: "row-text" },
    html("b", {}, facts(gameName(board.rules), t("room-mode", { mode: board.mode }))),
    html("span", {}, score(board)),
  );
