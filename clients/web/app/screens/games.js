// All of the player's rooms.

import { illustration } from "../parts/art.js";
import { pushSetting } from "../parts/push-panel.js";
import { roomList } from "../parts/room-list.js";
import { storageNote } from "../parts/storage-note.js";
import { closedRooms } from "../state/closed-rooms.js";
import { inboxRooms, inboxState } from "../state/inbox.js";
import { onPlayerChange, playerId } from "../state/player.js";
import { refresh } from "../state/router.js";
import { heading, hint, waitingLine } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @type {(signal: AbortSignal) => import("../state/router.js").Screen} */
export function gamesScreen(signal) {
  const closed = closedRooms(signal);
  const notices = playerId() ? pushSetting(signal) : undefined;
  onPlayerChange(refresh, signal);

  function current() {
    const { isKnown, problem } = inboxState();
    const rooms = [...closed.unseenResults(), ...inboxRooms()];
    return [
      problem && html("p", { class: "note problem", role: "alert" }, problem),
      !isKnown && !problem && waitingLine(t("loading")),
      roomList(rooms),
      isKnown && rooms.length === 0 && noGames(),
    ];
  }

  function past() {
    const { all, problem } = closed.state();
    return html(
      "details",
      { ontoggle: ({ target }) => closed.wantAll(target.open) },
      html("summary", {}, t("games-closed")),
      problem
        ? html("p", { class: "problem", role: "alert" }, problem)
        : !all && waitingLine(t("loading")),
      all && (all.length > 0 ? roomList(all) : hint(t("games-none-closed"))),
    );
  }

  return () => ({
    title: t("games"),
    content: html(
      "div",
      { class: "narrow" },
      html(
        "div",
        { class: "section-title" },
        heading(t("games")),
        html("a", { href: "./#/player" }, t("player")),
      ),
      current(),
      playerId() && past(),
      notices?.(),
      storageNote(),
    ),
  });
}

const noGames = () =>
  html(
    "div",
    { class: "card message" },
    illustration("puzzled"),
    html("p", {}, t("games-none")),
    html("a", { class: "button primary", href: "./" }, t("start-a-game")),
  );
