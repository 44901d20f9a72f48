// The wait for a stranger. It has no address of its own, so only a press ever starts a search.

import { roomPath } from "../app/address.js";
import { heading, html, setText } from "../app/dom.js";
import { stopwatch } from "../app/durations.js";
import { reasonOf } from "../app/failures.js";
import { lastSeat, STRANGER_SEAT } from "../app/last-seats.js";
import { asPlayer, client, currentPlayer } from "../app/player.js";
import { navigate, refresh, show } from "../app/router.js";
import { every } from "../app/time.js";
import { seatPortrait } from "../parts/art.js";
import { gameSummary } from "../parts/game-summary.js";
import { aliasNote } from "../parts/seat-fields.js";
import { failureScreen, message } from "./trouble.js";

/** @import { Room, Rules } from "../client/noughts.js" */

/** @typedef {{ name?: string, characterId?: string, rules: Rules, rated?: boolean }} Search */

const TITLE = "Looking for an opponent";

/** @type {(search: Search, usesAlias: boolean) => void} */
export function startSearch(search, usesAlias) {
  navigate("./#/stranger", { screen: (signal) => searchScreen(search, usesAlias, signal) });
}

/**
 * Leaves a quick match that is over for another like it.
 * @param {import("../app/view.js").View} view
 */
export function findNewOpponent(view) {
  const { room, you } = view;
  const seat = you && view.seat(you);
  // Tells the other player not to wait, and withdraws an offer that could start a game unseen.
  // If it fails, the room is still among the player's games.
  if (!view.isClosed) client.declineRematch(room).catch(() => {});
  // The seat may have been given another character than the one that was chosen.
  const { name, characterId = seat?.characterId } = lastSeat(STRANGER_SEAT);
  const usesAlias = seat?.name === currentPlayer()?.alias;
  startSearch({ name, characterId, rules: room.rules, rated: room.rated }, usesAlias);
}

/** @type {(search: Search, usesAlias: boolean, signal: AbortSignal) => import("../app/router.js").Screen} */
function searchScreen(search, usesAlias, signal) {
  const searching = new AbortController();
  const stop = () => searching.abort();
  signal.addEventListener("abort", stop);
  // A page in the back/forward cache would go on searching with nobody there.
  addEventListener("pagehide", stop, { signal });
  window.addEventListener("pageshow", (event) => event.persisted && refresh(), { signal });

  /** @param {() => Promise<Room | undefined>} getRoom */
  async function enter(getRoom) {
    try {
      const room = await asPlayer(getRoom);
      if (room && !signal.aborted) navigate(roomPath(room.id), { replace: true });
    } catch (error) {
      if (signal.aborted) return;
      const isElsewhere = reasonOf(error) === "STALE_REQUEST";
      show(() =>
        isElsewhere ? searchingElsewhereScreen(search, usesAlias) : failureScreen(error),
      );
    }
  }

  async function findRoom() {
    for await (const { room } of client.findMatch(search, { signal: searching.signal })) {
      if (room) return room;
    }
    return undefined;
  }

  function playComputer() {
    if (searching.signal.aborted) return;
    stop();
    computer.setAttribute("aria-disabled", "true");
    const { name, characterId } = search;
    const rules = { ...search.rules, clock: undefined };
    enter(() => client.startComputerGame({ opponentId: "medium", name, characterId, rules }));
  }

  const computer = html("button", { onclick: playComputer }, "Play the computer instead");
  const faces = [seatPortrait({ name: "", characterId: search.characterId }), seatPortrait()];
  const content = html(
    "div",
    { class: "narrow card message search" },
    html("span", { class: "pair" }, ...faces),
    heading(TITLE),
    elapsedTime(searching.signal),
    gameSummary(search.rules),
    html("p", {}, search.rated ? "The game is rated." : "The game is not rated."),
    usesAlias && aliasNote(signal),
    html("div", { class: "buttons" }, html("button", { onclick: refresh }, "Cancel"), computer),
    html(
      "p",
      { class: "hint" },
      "The computer plays the same board, with no clock and no rating. Leaving this page ends the search.",
    ),
  );
  enter(findRoom);
  return { title: TITLE, content };
}

/** @param {AbortSignal} signal */
function elapsedTime(signal) {
  const start = performance.now();
  const element = html("p", { class: "elapsed", role: "timer", "aria-label": "Time searched" });
  const draw = () => setText(element, stopwatch(performance.now() - start));
  every(250, signal, draw);
  draw();
  return element;
}

/** @type {(search: Search, usesAlias: boolean) => import("../app/router.js").Screen} */
const searchingElsewhereScreen = (search, usesAlias) =>
  message(
    "You are searching somewhere else",
    "You began a search in another tab or on another device. A player has one at a time, so this one has ended.",
    html("button", { onclick: () => startSearch(search, usesAlias) }, "Search here instead"),
  );
