// The three ways to make a room.

import { roomPath } from "../app/address.js";
import { heading, html } from "../app/dom.js";
import { client } from "../app/player.js";
import { navigate } from "../app/router.js";
import { portrait } from "../parts/art.js";
import { seatFields, seatForm } from "../parts/seat-form.js";
import { noSuchPageScreen } from "./trouble.js";

/** @import { Room } from "../client/noughts.js" */

/** @type {(opponentId: string, signal: AbortSignal) => Promise<import("../app/router.js").Screen>} */
export async function computerScreen(opponentId, signal) {
  const [characters, opponents] = await Promise.all([
    client.listCharacters({ signal }),
    client.listOpponents({ signal }),
  ]);
  const opponent = opponents.find(({ id }) => id === opponentId);
  if (!opponent) return noSuchPageScreen();
  const seat = seatFields(characters);
  const form = seatForm([seat.element], "Start game", async (requestId) =>
    enter(await client.startComputerGame({ ...seat.take(), opponentId, requestId }), signal),
  );
  return formScreen(`Play ${opponent.name}`, opponent.description, form, portrait(opponent.id));
}

/** @param {AbortSignal} signal */
export async function inviteScreen(signal) {
  const seat = seatFields(await client.listCharacters({ signal }));
  const form = seatForm([seat.element], "Create invite", async (requestId) =>
    enter(await client.createInvite({ ...seat.take(), requestId }), signal),
  );
  return formScreen("Invite a friend", "Choose who you are, and you get a link to send.", form);
}

/** @param {AbortSignal} signal */
export async function sharedScreen(signal) {
  const characters = await client.listCharacters({ signal });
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

  const form = seatForm([x.element, o.element], "Start game", async (requestId) => {
    const { name: xName, characterId: xCharacterId } = x.take();
    const { name: oName, characterId: oCharacterId } = o.take();
    const request = { xName, xCharacterId, oName, oCharacterId, requestId };
    enter(await client.startSharedGame(request), signal);
  });
  const screen = formScreen("Pass and play", "Two players take turns on this device.", form);
  screen.content.classList.add("two-seats");
  return screen;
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
