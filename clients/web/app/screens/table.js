// A room with two players in it, as they and their spectators see it.
//
// The seats, the status and the board have sizes that only the window decides. Whatever comes and
// goes is after them, so nothing moves the board.

import { withMove } from "../game/squares.js";
import { marksVanish } from "../game/variations.js";
import { letter, moverOf } from "../game/view.js";
import * as wording from "../game/wording.js";
import { commandButtons } from "../parts/command-buttons.js";
import { finalScore, waysOn } from "../parts/ending.js";
import { gameSummary, roomTerms } from "../parts/game-summary.js";
import { hints } from "../parts/hints.js";
import { gameHistory } from "../parts/history.js";
import { movePicker } from "../parts/move-picker.js";
import { pushOffer } from "../parts/push-panel.js";
import { ratingPanel } from "../parts/rating-panel.js";
import { openReplay } from "../parts/replay.js";
import { scoreboard } from "../parts/scoreboard.js";
import { tableExtras } from "../parts/table-extras.js";
import { tableNews } from "../parts/table-news.js";
import { hasFeature } from "../state/boot.js";
import { ownMove } from "../state/own-move.js";
import { closeDialog } from "../ui/dialog.js";
import { classes } from "../ui/elements.js";
import { hasLasted } from "../ui/messages.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @import { LiveRoom } from "../state/live-room.js" */
/** @import { View } from "../game/view.js" */

/** Most moves are answered sooner, and the status should not flicker for those. */
const SLOW_MOVE = 300;
/** A status with more characters is set smaller. */
const LONG_STATUS = 26;
/** With more than this, the news under it included, both are set smaller still. */
const CROWDED_STATUS = 90;

/** @type {(live: LiveRoom) => import("../state/router.js").Screen} */
export function tableScreen(live) {
  const { rules } = live.view.room;
  const [move, coach, news] = [ownMove(live), hints(live), tableNews(live)];
  const [commands, ratings, history] = [commandButtons(live), ratingPanel(live), gameHistory(live)];
  const picker = movePicker(rules, scene, play, live.signal);
  const push = pushOffer(live.signal);
  if (hasJustJoinedSlowGame(live.view)) push.offer();
  live.onChange(({ game: before }) => {
    // A dialog would hide what the player has to answer, while their time runs.
    const { isSeated, isOfferedDraw, room } = live.view;
    const isNewGame = isSeated && room.game?.number !== before?.number;
    if (isNewGame || (isOfferedDraw && !before?.drawOfferedBy)) closeDialog();
  });

  /** @param {import("../../public/client/noughts.js").Move} chosen */
  function play(chosen) {
    coach.drop();
    move.send(chosen);
  }

  /** @returns {import("../parts/board.js").Scene} */
  function scene() {
    const [{ view }, { game }] = [live, live.view.room];
    if (!game) return { board: "" };
    const [toPlay, sent] = [view.markToPlay && letter(view.markToPlay), move.pending()?.move];
    const { board, smallBoards, playableSquares, legalMoves } = game;
    if (sent && toPlay) return { board: withMove(board, toPlay, sent), latest: sent, smallBoards };
    const isAnswer = !view.holds(moverOf(game, (game.moves?.length ?? 0) + 1));
    const [latest, suggested] = [game.moves?.at(-1), coach.suggestion()];
    const fading = marksVanish(rules) ? legalMoves?.[0]?.fromSquare : undefined;
    const choices = { toPlay, playableSquares, legalMoves };
    const line = game.result?.line;
    return { board, smallBoards, fading, line, latest, isAnswer, suggested, ...choices };
  }

  function reviewButton() {
    const { game } = live.view.room;
    if (!hasFeature("coach") || !game?.result || !game.moves) return undefined;
    return html(
      "button",
      { onclick: () => openReplay(live, game, { asksCoach: true }) },
      t("review-open"),
    );
  }

  /** @type {(warnings: import("../ui/render.js").Child[]) => import("../ui/render.js").Description} */
  function table(warnings) {
    const { view, presence } = live;
    const { urgent, isOffer, claim, isClaimable, announcements } = news(ratings.headline());
    const status = hasLasted(move.pending()?.since, SLOW_MOVE)
      ? t("status-sending")
      : wording.status(view);
    const streak = wording.streak(view);
    return html(
      "div",
      {
        class: classes("table", view.room.game?.turn && "live"),
        style: { "--shape": rules.height / rules.width },
      },
      html("h1", { class: "visually-hidden", tabindex: -1 }, wording.title(view)),
      scoreboard(view, presence),
      html(
        "div",
        {
          class: classes("status", `${status}${urgent || ""}`.length > CROWDED_STATUS && "crowded"),
        },
        html("p", { class: classes("status-line", status.length > LONG_STATUS && "long") }, status),
        html("p", { class: classes("status-detail", isOffer && "offer") }, urgent),
      ),
      html("div", { class: "board-place" }, picker.board()),
      html(
        "div",
        { class: "controls" },
        picker.aimPad(),
        html(
          "div",
          { class: "buttons actions" },
          coach.button(),
          reviewButton(),
          waysOn(view),
          commands(isClaimable),
        ),
      ),
      html(
        "section",
        { class: "side", tabindex: 0, "aria-label": t("table-more") },
        coach.advice(),
        warnings,
        claim && html("p", { class: "hint", role: "timer" }, claim),
        view.isClosed && finalScore(view),
        // One question at a time.
        !view.isOfferedDraw && !view.isOfferedRematch && push.panel(),
        ratings.panel(),
        streak && html("p", { class: "pill streak" }, streak),
        html("p", { class: "hint audience" }, wording.audience(view, presence)),
        gameSummary(rules),
        roomTerms(view.room),
        history(),
        tableExtras(live),
      ),
      announcements,
    );
  }

  return () => ({ title: wording.title(live.view), content: table });
}

/** @param {View} view */
const hasJustJoinedSlowGame = ({ you, room: { mode, rules, game } }) =>
  mode === "ROOM_MODE_INVITE" &&
  !rules.clock &&
  you === "MARK_O" &&
  game?.number === 1 &&
  game.turn !== undefined &&
  (game.moves?.length ?? 0) < 2;
