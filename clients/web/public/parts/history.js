// A room's finished games, each of which opens its replay.

import { html } from "../app/dom.js";
import { explain } from "../app/failures.js";
import { toast } from "../app/messages.js";
import { client } from "../app/player.js";
import * as wording from "../app/wording.js";
import { thumbnail } from "./drawings.js";
import { openReplay } from "./replay.js";

/** @import { Game } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

/** @param {AbortSignal} signal */
export function gameHistory(signal) {
  const list = html("ol");
  const element = html(
    "section",
    { class: "history", hidden: true },
    html("h2", {}, "Replays"),
    list,
  );
  /** The games up to this number are listed, or are being fetched. */
  let known = 0;
  /** Keeps the list in order while a fetch is under way. */
  let additions = Promise.resolve();

  /** @type {(view: View, game: Game) => void} */
  function add(view, game) {
    if (!game.result) return;
    const button = html(
      "button",
      { class: "row", onclick: () => openReplay(view, game, signal) },
      thumbnail(view.room.rules, game.board, game.result.line),
      html(
        "span",
        { class: "row-text" },
        html("b", {}, `Replay game ${game.number}`),
        html("span", {}, wording.result(view, game)),
      ),
    );
    list.prepend(html("li", {}, button));
    element.hidden = false;
  }

  /** @param {View} view */
  function update(view) {
    const { id, game } = view.room;
    if (!game) return;
    const [from, to] = [known, game.result ? game.number : game.number - 1];
    if (to <= from) return;
    known = to;
    additions = additions.then(async () => {
      try {
        const lacksOnlyTheLatest = from === game.number - 1;
        const games = lacksOnlyTheLatest
          ? [game]
          : await client.listGames(id, { signal, patience: Infinity });
        for (const game of games) if (game.number > from && game.number <= to) add(view, game);
      } catch (error) {
        if (!signal.aborted) toast(explain(error));
      }
    });
  }

  return { element, update };
}
