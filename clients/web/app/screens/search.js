// The wait for a stranger.

import { newRequestId, NoughtsError } from "../../public/client/noughts.js";
import { roughly, stopwatch } from "../game/durations.js";
import { boardId, CLASSIC, clockId, clockName, GENEROUS_CLOCK } from "../game/variations.js";
import { seatPortrait } from "../parts/art.js";
import { gameSummary } from "../parts/game-summary.js";
import { aliasNote } from "../parts/seat-fields.js";
import { roomPath } from "../state/address.js";
import { boot, usesAliases } from "../state/boot.js";
import { noteSearch } from "../state/cancelled-searches.js";
import { asPlayer, client, notePlayer } from "../state/player.js";
import { navigate, refresh } from "../state/router.js";
import { buttons, heading, hint } from "../ui/elements.js";
import { reasonOf } from "../ui/failures.js";
import { hasLasted } from "../ui/messages.js";
import { html, redraw, redrawIn } from "../ui/render.js";
import { t } from "../ui/words.js";
import { failureScreen, messagePage } from "./trouble.js";

/** @import { Room } from "../../public/client/noughts.js" */
/** @import { Screen, Search } from "../state/router.js" */

/** After this long, a search that few others make is offered a wider one. */
const PATIENCE = 15_000;

/** @type {(search: Search, signal: AbortSignal) => Screen} */
export function searchScreen(search, signal) {
  const start = performance.now();
  const searching = new AbortController();
  const stop = () => searching.abort();
  /** @type {Screen} */
  let screen = waiting;

  signal.addEventListener("abort", stop);
  // A page in the back/forward cache would go on searching with nobody there.
  addEventListener("pagehide", stop, { signal });
  window.addEventListener("pageshow", (event) => event.persisted && refresh(), { signal });
  asPlayer(() => findRoom(search, searching.signal)).then(
    (room) => searching.signal.aborted || enter(room),
    (error) => searching.signal.aborted || fail(error),
  );

  /** @param {Room | undefined} room */
  function enter(room) {
    if (room && !signal.aborted) navigate(roomPath(room.id), { replace: true, room });
  }

  /** @param {unknown} error */
  function fail(error) {
    const isBanned =
      error instanceof NoughtsError && error.metadata.message_id?.includes("error-search-banned");
    const wait = isBanned && error.retryAfter;
    if (wait)
      screen = () =>
        messagePage(t("search-break"), t("search-break-detail", roughly(wait)), {
          action: computerButton(),
        });
    else
      screen =
        reasonOf(error) === "STALE_REQUEST"
          ? searchingElsewhere
          : failureScreen(error, false, () => searchFor(search));
    redraw();
  }

  function playComputer() {
    stop();
    screen = wakingComputer;
    const { name, characterId, rules } = search;
    const opponent = boot.opponents.find(({ level }) => level === "medium") ?? boot.opponents[0];
    const request = {
      opponentId: opponent?.id ?? "",
      name,
      characterId,
      rules: { ...rules, clock: undefined },
    };
    asPlayer(() => client.startComputerGame(request)).then(enter, (error) => {
      screen = failureScreen(error, false, playComputer);
      redraw();
    });
  }

  const computerButton = () => html("button", { onclick: playComputer }, t("search-computer"));

  /** @type {Screen} */
  function searchingElsewhere() {
    const action = html("button", { onclick: () => searchFor(search) }, t("search-here"));
    return messagePage(t("search-elsewhere"), t("search-elsewhere-detail"), { action });
  }

  /** @type {Screen} */
  function waiting() {
    const elapsed = performance.now() - start;
    redrawIn(1000 - (elapsed % 1000));
    const content = html(
      "div",
      { class: "narrow card message search", key: "search" },
      html("span", { class: "pair" }, seatPortrait(search), seatPortrait()),
      heading(t("search")),
      html(
        "p",
        { class: "elapsed", role: "timer", "aria-label": t("search-time") },
        stopwatch(elapsed),
      ),
      gameSummary(search.rules),
      html("p", {}, t(search.rated ? "search-rated" : "search-unrated")),
      usesAliases && aliasNote(),
      buttons(cancelButton(), computerButton()),
      html("div", { role: "status" }, hasLasted(start, PATIENCE) && offerToWiden(search)),
      hint(t("search-computer-detail")),
    );
    return { title: t("search"), content };
  }

  return () => screen();
}

/** @param {Search} search */
const searchFor = (search) => navigate("./#/stranger", { search });

/** It needs no server, so that cancelling works at once. */
const cancelButton = () =>
  html("button", { onclick: () => navigate("./#/stranger", { hasCancelled: true }) }, t("cancel"));

/**
 * Undefined if the search was cancelled.
 * @type {(search: Search, signal: AbortSignal) => Promise<Room | undefined>}
 */
async function findRoom(search, signal) {
  const requestId = newRequestId();
  const name = usesAliases ? undefined : (search.name ?? (await ownName()));
  if (signal.aborted) return undefined;
  let [room, wasCancelled] = [/** @type {Room | undefined} */ (undefined), false];
  noteSearch({ requestId });
  try {
    for await (const news of client.findMatch({ ...search, name, requestId }, { signal }))
      ({ room } = news);
    wasCancelled = !room;
    return room;
  } finally {
    noteSearch({ requestId, isOver: true, roomId: room?.id }, wasCancelled);
  }
}

/** Another device may have changed it. With none, the game shows the alias, as the leaderboard will. */
async function ownName() {
  const { player } = await client.getMe();
  notePlayer(player);
  return player.name ?? player.alias;
}

/**
 * One step towards what most people search for, which is what the form has at first.
 * @param {Search} search
 */
function offerToWiden(search) {
  const { rules } = search;
  const steps = [
    search.rated && { label: t("search-widen-unrated"), change: { rated: false } },
    clockId(rules.clock) !== clockId(GENEROUS_CLOCK) && {
      label: t("search-widen-clock", { clock: clockName(GENEROUS_CLOCK) }),
      change: { rules: { ...rules, clock: GENEROUS_CLOCK } },
    },
    boardId(rules) !== boardId(CLASSIC) && {
      label: t("search-widen-board"),
      change: { rules: { ...CLASSIC, clock: rules.clock } },
    },
  ];
  const step = steps.find(Boolean);
  if (!step) return undefined;
  const onclick = () => searchFor({ ...search, ...step.change });
  return html(
    "div",
    { class: "note stack" },
    html("p", {}, t("search-widen")),
    buttons(html("button", { class: "primary", onclick }, step.label)),
  );
}

/** @type {Screen} Shows that the search has ended, however long the server takes over the new game. */
const wakingComputer = () => ({
  title: t("search-waking"),
  content: html(
    "div",
    { class: "narrow card message", key: "waking" },
    heading(t("search-waking")),
    html("p", {}, t("search-waking-detail")),
    buttons(cancelButton()),
  ),
});
