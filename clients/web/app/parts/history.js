// A room's finished games, each of which opens its replay.

import * as wording from "../game/wording.js";
import { client } from "../state/player.js";
import { waitingLine } from "../ui/elements.js";
import { explain } from "../ui/failures.js";
import { html, memo, redraw } from "../ui/render.js";
import { language, t } from "../ui/words.js";
import { thumbnail } from "./drawings.js";
import { openReplay } from "./replay.js";

/** @import { Game } from "../../public/client/noughts.js" */

/** @param {import("../state/live-room.js").LiveRoom} live */
export function gameHistory(live) {
  /** @type {Map<number, Game>} By number. */
  const games = new Map();
  const unlessChanged = memo();
  let isFetching = false;
  let problem = "";

  live.onChange(() => {
    const { game } = live.view.room;
    if (game?.result) games.set(game.number, game);
    if (game && games.size < game.number - (game.result ? 0 : 1) && !isFetching) fetchAll();
  });

  async function fetchAll() {
    const { signal } = live;
    [isFetching, problem] = [true, ""];
    try {
      const options = { signal, patience: Infinity, outwaitLimits: true };
      const all = await client.listGames(live.view.room.id, options);
      for (const game of all) if (game.result) games.set(game.number, game);
    } catch (error) {
      if (!signal.aborted) problem = explain(error);
    }
    isFetching = false;
    redraw();
  }

  /** @param {Game} game */
  function row(game) {
    const button = html(
      "button",
      { class: "row", onclick: () => openReplay(live, game) },
      thumbnail(live.view.room.rules, game.board, {
        line: game.result?.line,
        smallBoards: game.smallBoards,
      }),
      html(
        "span",
        { class: "row-text" },
        html("b", {}, t("replay-open", { number: game.number })),
        html("span", {}, wording.result(live.view, game)),
      ),
    );
    return html("li", { key: game.number }, button);
  }

  const list = () =>
    html("ol", {}, [...games.values()].sort((a, b) => b.number - a.number).map(row));

  return () =>
    (games.size > 0 || isFetching || problem) &&
    html(
      "section",
      { class: "history" },
      html("h2", {}, t("replays")),
      unlessChanged([games.size, live.view.room.x, live.view.room.o, language()], list),
      isFetching && waitingLine(t("loading")),
      problem && html("p", { class: "problem", role: "alert" }, problem),
    );
}
