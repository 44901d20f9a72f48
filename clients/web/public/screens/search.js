// The wait for a stranger. It has no address of its own, so only a press ever starts a search.

import { linkToShare, roomPath } from "../app/address.js";
import { noteSearch } from "../app/cancelled-searches.js";
import { heading, html, setText } from "../app/dom.js";
import { roughly, stopwatch } from "../app/durations.js";
import { reasonOf } from "../app/failures.js";
import { lastSeat, STRANGER_SEAT } from "../app/last-seats.js";
import { asPlayer, client, currentPlayer } from "../app/player.js";
import { navigate, refresh, show } from "../app/router.js";
import { every } from "../app/time.js";
import { newRequestId, NoughtsError } from "../client/noughts.js";
import { seatPortrait } from "../parts/art.js";
import { gameSummary } from "../parts/game-summary.js";
import { leadBackToGame } from "../parts/running-game.js";
import { aliasNote } from "../parts/seat-fields.js";
import { liveRoom } from "./room.js";
import { failureScreen, message } from "./trouble.js";

/** @import { Screen } from "../app/router.js" */
/** @import { Rules } from "../client/noughts.js" */

/** @typedef {{ name?: string, characterId?: string, rules: Rules, rated?: boolean }} Search */

/**
 * @typedef {object} Setting
 * @property {boolean} usesAlias
 * @property {() => void} goBack Needs no server, so that cancelling works at once.
 */

const TITLE = "Looking for an opponent";

/** @type {(search: Search, setting: Setting) => void} */
export function startSearch(search, setting) {
  if (leadBackToGame()) return;
  navigate("./#/stranger", { screen: (signal) => searchScreen(search, setting, signal) });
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
  const goBack = () => navigate("./", { replace: true });
  startSearch(
    { name, characterId, rules: room.rules, rated: view.wasRated },
    { usesAlias, goBack },
  );
}

/** @type {(search: Search, setting: Setting, signal: AbortSignal) => Screen} */
function searchScreen(search, setting, signal) {
  const searching = new AbortController();
  const stop = () => searching.abort();
  signal.addEventListener("abort", stop);
  // A page in the back/forward cache would go on searching with nobody there.
  addEventListener("pagehide", stop, { signal });
  window.addEventListener("pageshow", (event) => event.persisted && refresh(), { signal });

  async function findRoom() {
    if (signal.aborted) return;
    const request = { ...search, requestId: newRequestId() };
    const { requestId } = request;
    let roomId;
    let wasCancelled = false;
    noteSearch({ requestId });
    try {
      for await (const { room } of client.findMatch(request, { signal: searching.signal })) {
        roomId = room?.id;
      }
      wasCancelled = !roomId;
    } catch (error) {
      const wait = error instanceof NoughtsError && error.retryAfter;
      if (!wait || signal.aborted) throw error;
      show(() => takeABreakScreen(wait, computer));
    } finally {
      noteSearch({ requestId, isOver: true, roomId }, wasCancelled);
    }
    if (roomId && !signal.aborted) navigate(roomPath(roomId), { replace: true });
  }

  asPlayer(findRoom).catch((error) => {
    if (signal.aborted) return;
    const isElsewhere = reasonOf(error) === "STALE_REQUEST";
    show(() => (isElsewhere ? searchingElsewhereScreen(search, setting) : failureScreen(error)));
  });

  const playComputer = () => show((signal) => computerInsteadScreen(search, setting, signal));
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
    setting.usesAlias && aliasNote(signal),
    html("div", { class: "buttons" }, cancelButton(setting), computer),
    html(
      "p",
      { class: "hint" },
      "The computer plays the same board, with no clock and no rating. Leaving this page ends the search.",
    ),
  );
  return { title: TITLE, content };
}

/** @param {Setting} setting */
const cancelButton = ({ goBack }) => html("button", { onclick: () => goBack() }, "Cancel");

/**
 * Shows that the search has ended, however long the server takes over the new game.
 * @type {(search: Search, setting: Setting, signal: AbortSignal) => Screen}
 */
function computerInsteadScreen({ name, characterId, rules }, setting, signal) {
  const request = {
    opponentId: "medium",
    name,
    characterId,
    rules: { ...rules, clock: undefined },
  };
  const starting = asPlayer(() => client.startComputerGame(request));
  Promise.all([starting, client.getServerInfo({ signal })]).then(
    ([room, { publicUrl }]) => {
      const screen = (/** @type {AbortSignal} */ signal) =>
        liveRoom(room, linkToShare(room.id, publicUrl), signal);
      if (!signal.aborted) navigate(roomPath(room.id), { replace: true, screen });
    },
    (error) => void (signal.aborted || show(() => failureScreen(error))),
  );
  const title = "Waking the computer up";
  const content = html(
    "div",
    { class: "narrow card message" },
    heading(title),
    html("p", {}, "Your search has ended. The game starts as soon as the server answers."),
    html("div", { class: "buttons" }, cancelButton(setting)),
  );
  return { title, content };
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

/** @type {(wait: number, playComputer: HTMLElement) => Screen} */
const takeABreakScreen = (wait, playComputer) =>
  message(
    "A break from strangers",
    `Your last few games with strangers were called off, or you did not move in them. You can search again in ${roughly(wait)}. Until then, play the computer or a friend.`,
    playComputer,
  );

/** @type {(search: Search, setting: Setting) => Screen} */
const searchingElsewhereScreen = (search, setting) =>
  message(
    "You are searching somewhere else",
    "You began a search in another tab or on another device. A player has one at a time, so this one has ended.",
    html("button", { onclick: () => startSearch(search, setting) }, "Search here instead"),
  );
