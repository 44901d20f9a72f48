// The Hint button, and the coach's answer. Between two people there is none.

import { hasFeature } from "../state/boot.js";
import { client } from "../state/player.js";
import { explain } from "../ui/failures.js";
import { html, redraw } from "../ui/render.js";
import { sentences, t } from "../ui/words.js";

/** @import { Analysis } from "../../public/client/noughts.js" */

/** @param {import("../state/live-room.js").LiveRoom} live */
export function hints(live) {
  /** @type {{ asking: AbortController, analysis?: Analysis, problem?: string } | undefined} */
  let question;

  live.signal.addEventListener("abort", drop);
  live.onChange(({ game: before }) => {
    const { game } = live.view.room;
    if (game?.board !== before?.board || game?.turn !== before?.turn) drop();
  });

  async function ask() {
    const [{ rules, game }, turn] = [live.view.room, live.view.markToPlay];
    if (!game || !turn || (question && !question.problem)) return;
    const asked = (question = /** @type {NonNullable<typeof question>} */ ({
      asking: new AbortController(),
    }));
    const { signal } = asked.asking;
    try {
      // Someone is waiting, so a failure is told at once, and trying again is up to them.
      asked.analysis = await client.analyze(
        { rules, board: game.board, turn, recentMoves: game.moves },
        { signal, patience: 0 },
      );
    } catch (error) {
      if (!signal.aborted) asked.problem = explain(error);
    }
    redraw();
  }

  /** Forgets the hint, and the one on its way: they are about a board that is gone. */
  function drop() {
    question?.asking.abort();
    question = undefined;
  }

  function words() {
    if (!question?.problem) return question && (question.analysis?.advice ?? t("hint-thinking"));
    return sentences(t("hint-no-answer"), question.problem, t("hint-try-again"));
  }

  return {
    drop,
    suggestion: () => question?.analysis?.moves[0]?.move,
    advice: () => html("p", { class: "note advice", role: "status" }, words()),
    button() {
      const { isSeated, isBetweenTwoPeople, markToPlay, room } = live.view;
      if (!hasFeature("coach") || !isSeated || isBetweenTwoPeople || !room.game?.turn)
        return undefined;
      // While the computer thinks, the button keeps its place and the focus.
      return html("button", { onclick: ask, "aria-disabled": String(!markToPlay) }, t("hint"));
    },
  };
}
