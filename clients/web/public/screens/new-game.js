// The ways to start a game.

import { roomPath } from "../app/address.js";
import { onInbox } from "../app/inbox.js";
import { SHARED_SEATS, STRANGER_SEAT } from "../app/last-seats.js";
import { client } from "../app/player.js";
import { navigate, show } from "../app/router.js";
import { GENEROUS_CLOCK } from "../app/variations.js";
import { isolated } from "../app/wording.js";
import { portrait } from "../parts/art.js";
import { clockFields } from "../parts/clock-fields.js";
import { switchOption } from "../parts/options.js";
import { rulesFields } from "../parts/rules-fields.js";
import { leadBackToGame } from "../parts/running-game.js";
import { aliasNote, seatFields, SEEN_BY_LINK } from "../parts/seat-fields.js";
import { seatForm } from "../parts/seat-form.js";
import { formScreen } from "./form-screen.js";
import { startSearch } from "./search.js";
import { noSuchPageScreen } from "./trouble.js";

/** @import { Room } from "../client/noughts.js" */

/** @type {(idInAddress: string, signal: AbortSignal) => Promise<import("../app/router.js").Screen>} */
export async function computerScreen(idInAddress, signal) {
  const [{ characters, maxBoardSide }, opponents] = await Promise.all([
    loadChoices(signal),
    client.listOpponents({ signal }),
  ]);
  const opponent = opponents.find(({ id }) => encodeURIComponent(id) === idInAddress);
  if (!opponent) return noSuchPageScreen();
  const seat = seatFields(characters, signal);
  const game = rulesFields(maxBoardSide);
  const form = seatForm([seat, game], "Start game", async (requestId) => {
    const request = { opponentId: opponent.id, rules: game.take(), requestId };
    enter(await client.startComputerGame({ ...seat.take(), ...request }), signal);
  });
  const title = `Play ${isolated(opponent.name)}`;
  return formScreen(title, opponent.description ?? "", form, portrait(opponent.id));
}

/** @param {AbortSignal} signal */
export async function inviteScreen(signal) {
  const { characters, maxBoardSide } = await loadChoices(signal);
  const game = rulesFields(maxBoardSide);
  const seat = seatFields(characters, signal, { whoSees: SEEN_BY_LINK });
  const clock = clockFields();
  const form = seatForm([seat, game, clock], "Create invite", async (requestId) => {
    const rules = { ...game.take(), clock: clock.take() };
    if (rules.clock && leadBackToGame()) return;
    enter(await client.createInvite({ ...seat.take(), rules, requestId }), signal);
  });
  return formScreen("Invite a friend", "Choose who you are, and you get a link to send.", form);
}

/** @param {AbortSignal} signal */
export async function strangerScreen(signal) {
  const choices = await loadChoices(signal);
  // The inbox may not be known yet, as on a page that has just loaded.
  let isFirstNews = !signal.aborted;
  onInbox(() => {
    if (isFirstNews) leadBackToGame();
    isFirstNews = false;
  }, signal);
  return strangerForm(choices, signal);
}

/** @type {(choices: Awaited<ReturnType<typeof loadChoices>>, signal: AbortSignal) => import("../app/router.js").Screen} */
function strangerForm(choices, signal) {
  const { characters, maxBoardSide, publicNames } = choices;
  // Only equal rules are paired, so every further choice makes strangers less likely to meet.
  const game = rulesFields(maxBoardSide, { offersStarter: false });
  const usesAlias = publicNames !== "PUBLIC_NAMES_TYPED";
  const naming = usesAlias
    ? { inPlaceOfName: aliasNote(signal) }
    : { whoSees: "Strangers see this name, so do not use your real one." };
  const seat = seatFields(characters, signal, { key: STRANGER_SEAT, ...naming });
  const clock = clockFields(GENEROUS_CLOCK);
  const goBack = () => show((signal) => strangerForm(choices, signal));
  const rated = switchOption("Rated", ": it counts for the public leaderboard");
  const form = seatForm([seat, game, clock, rated], "Find an opponent", async () => {
    const rules = { ...game.take(), clock: clock.take() };
    const search = { ...seat.take(), rules, rated: rated.isOn() };
    if (!signal.aborted) startSearch(search, { usesAlias, goBack });
  });
  return formScreen("Play a stranger", "You meet someone who has chosen the same game.", form);
}

/** @param {AbortSignal} signal */
export async function sharedScreen(signal) {
  const { characters, maxBoardSide } = await loadChoices(signal);
  const game = rulesFields(maxBoardSide);
  const x = seatFields(characters, signal, {
    key: SHARED_SEATS.x,
    legend: "Who plays X?",
    nameLabel: "X’s name",
    isOwn: false,
  });
  const o = seatFields(characters, signal, {
    key: SHARED_SEATS.o,
    legend: "Who plays O?",
    nameLabel: "O’s name",
    isOwn: false,
  });
  const keepApart = () => o.exclude(x.chosen()?.id);
  x.element.addEventListener("change", keepApart);
  keepApart();

  const form = seatForm([x, o, game], "Start game", async (requestId) => {
    const { name: xName, characterId: xCharacterId } = x.take();
    const { name: oName, characterId: oCharacterId } = o.take();
    const request = { xName, xCharacterId, oName, oCharacterId, rules: game.take(), requestId };
    enter(await client.startSharedGame(request), signal);
  });
  const screen = formScreen("Pass and play", "Two players take turns on this device.", form);
  screen.content.classList.add("two-seats");
  return screen;
}

/**
 * What every new room's form needs from the server.
 * @param {AbortSignal} signal
 */
async function loadChoices(signal) {
  const [characters, info] = await Promise.all([
    client.listCharacters({ signal }),
    client.getServerInfo({ signal }),
  ]);
  return { characters, ...info };
}

/** @type {(room: Room, signal: AbortSignal) => void} */
function enter(room, signal) {
  if (!signal.aborted) navigate(roomPath(room.id), { replace: true });
}
