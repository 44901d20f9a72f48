// The three ways to make a room.

import { roomPath } from "../app/address.js";
import { heading, html } from "../app/dom.js";
import { client } from "../app/player.js";
import { navigate } from "../app/router.js";
import { isolated } from "../app/wording.js";
import { portrait } from "../parts/art.js";
import { rulesFields } from "../parts/rules-fields.js";
import { seatFields, seatForm } from "../parts/seat-form.js";
import { noSuchPageScreen } from "./trouble.js";

/** @import { Room } from "../client/noughts.js" */

/** @type {(idInAddress: string, signal: AbortSignal) => Promise<import("../app/router.js").Screen>} */
export async function computerScreen(idInAddress, signal) {
  const [{ characters, game }, opponents] = await Promise.all([
    loadChoices(signal),
    client.listOpponents({ signal }),
  ]);
  const opponent = opponents.find(({ id }) => encodeURIComponent(id) === idInAddress);
  if (!opponent) return noSuchPageScreen();
  const seat = seatFields(characters);
  const form = seatForm([seat, game], "Start game", async (requestId) => {
    const request = { ...seat.take(), opponentId: opponent.id, rules: game.take(), requestId };
    enter(await client.startComputerGame(request), signal);
  });
  const title = `Play ${isolated(opponent.name)}`;
  return formScreen(title, opponent.description ?? "", form, portrait(opponent.id));
}

/** @param {AbortSignal} signal */
export async function inviteScreen(signal) {
  const { characters, game } = await loadChoices(signal);
  const seat = seatFields(characters);
  const form = seatForm([seat, game], "Create invite", async (requestId) =>
    enter(await client.createInvite({ ...seat.take(), rules: game.take(), requestId }), signal),
  );
  return formScreen("Invite a friend", "Choose who you are, and you get a link to send.", form);
}

/** @param {AbortSignal} signal */
export async function sharedScreen(signal) {
  const { characters, game } = await loadChoices(signal);
  const x = seatFields(characters, {
    key: "seat-x",
    legend: "Who plays X?",
    nameLabel: "X’s name",
  });
  const o = seatFields(characters, {
    key: "seat-o",
    legend: "Who plays O?",
    nameLabel: "O’s name",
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
 * What every new room's form offers: the characters, and the fields for the game to play.
 * @param {AbortSignal} signal
 */
async function loadChoices(signal) {
  const [characters, { maxBoardSide }] = await Promise.all([
    client.listCharacters({ signal }),
    client.getServerInfo({ signal }),
  ]);
  return { characters, game: rulesFields(maxBoardSide) };
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement} form
 * @param {HTMLElement} [picture]
 */
export function formScreen(title, text, form, picture) {
  const intro = html(
    "div",
    { class: "intro" },
    picture,
    html("div", {}, heading(title), html("p", {}, text)),
  );
  return { title, content: html("div", { class: "narrow" }, intro, form) };
}

/** @type {(room: Room, signal: AbortSignal) => void} */
function enter(room, signal) {
  if (!signal.aborted) navigate(roomPath(room.id), { replace: true });
}
