// The form in which a player picks a character and a name.

import { html, setText } from "../app/dom.js";
import { explain, reasonOf } from "../app/failures.js";
import { asPlayer, client, onPlayerChange } from "../app/player.js";
import { recall, remember } from "../app/storage.js";
import { newRequestId } from "../client/noughts.js";
import { portrait } from "./art.js";

/** @import { Character } from "../client/noughts.js" */

const OWN_SEAT = "seat";
export const SHARED_SEATS = { x: "seat-x", o: "seat-o" };

/** @type {() => string | undefined} */
export const lastCharacterId = () => recall(OWN_SEAT)?.characterId;

/**
 * The name in the form becomes the player's own, so another player must not find the last one's there.
 * @param {string} [name]
 */
export const rememberName = (name) => remember(OWN_SEAT, { ...recall(OWN_SEAT), name });

export function forgetSeats() {
  for (const key of [OWN_SEAT, ...Object.values(SHARED_SEATS)]) remember(key, undefined);
}

/**
 * @param {Character[]} characters
 * @param {AbortSignal} signal
 * @param {object} [options]
 * @param {string} [options.key] Under which the choice is remembered for next time.
 * @param {string} [options.legend]
 * @param {string} [options.nameLabel]
 */
export function seatFields(characters, signal, options = {}) {
  const { key = OWN_SEAT, legend = "Pick a character", nameLabel = "Your name" } = options;
  const last = recall(key);
  const choices = characters.map((character) => ({
    character,
    radio: html("input", { type: "radio", name: key, checked: character.id === last?.characterId }),
  }));
  const name = html("input", {
    type: "text",
    dir: "auto",
    autocomplete: "nickname",
    value: last?.name,
  });
  // A default value gives way to whatever has been typed.
  onPlayerChange(() => (name.defaultValue = recall(key)?.name ?? ""), signal);
  const chosen = () => choices.find(({ radio }) => radio.checked)?.character;
  const suggestName = () => (name.placeholder = chosen()?.name ?? "");

  /** @param {string} [takenId] The character that the other seat has. */
  function exclude(takenId) {
    for (const { character, radio } of choices) radio.disabled = character.id === takenId;
    const free = choices.map(({ radio }) => radio).filter((radio) => !radio.disabled);
    if (free[0] && !free.some((radio) => radio.checked)) free[0].checked = true;
    suggestName();
  }

  /** The choice, which is also remembered. With no name, the seat gets its character's. */
  function take() {
    const seat = { characterId: chosen()?.id, name: name.value.trim() || undefined };
    remember(key, seat);
    return seat;
  }

  /** Like `take`, and makes the name the player's own, which is the one that leaderboards show. */
  async function takeAsOwn() {
    const seat = take();
    // A player's name cannot be removed, so one that has been cleared here becomes the character's.
    const ownName = seat.name ?? ((await client.getMe()).player.name && chosen()?.name);
    if (ownName) await client.rename(ownName);
    return seat;
  }

  const labels = choices.map(({ character, radio }) =>
    html("label", {}, radio, portrait(character.id), html("span", {}, character.name)),
  );
  const element = html(
    "fieldset",
    { onchange: suggestName },
    html("legend", {}, legend),
    html("div", { class: "cast" }, ...labels),
    html(
      "label",
      { class: "field" },
      html("span", {}, nameLabel, html("small", {}, " (optional)")),
      name,
    ),
  );
  exclude(undefined);
  return { element, chosen, exclude, take, takeAsOwn };
}

/**
 * @typedef {object} Fields
 * @property {HTMLElement} element
 * @property {() => string | undefined} [check] Says what is wrong, and puts the focus there.
 */

/**
 * @param {Fields[]} fields
 * @param {string} action The words on the button.
 * @param {(requestId: string) => Promise<void>} takeSeat Called once the visitor is a player.
 */
export function seatForm(fields, action, takeSeat) {
  const problem = html("p", { id: "form-problem", class: "problem", role: "alert" });
  const button = html("button", { class: "primary" }, action);
  // Sending the same form again after a failure must not make a second room.
  let requestId = newRequestId();
  let isBusy = false;

  /** @param {boolean} busy */
  function setBusy(busy) {
    isBusy = busy;
    button.setAttribute("aria-disabled", String(busy));
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    setText(problem, fields.map(({ check }) => check?.()).find(Boolean));
    if (problem.textContent) return;
    setBusy(true);
    try {
      await asPlayer(() => takeSeat(requestId));
    } catch (error) {
      setText(problem, explain(error));
      const name = form.querySelector("input[type=text]");
      if (reasonOf(error) === "INVALID_NAME" && name instanceof HTMLElement) name.focus();
    } finally {
      setBusy(false);
    }
  }

  const oninput = () => (requestId = newRequestId());
  const form = html(
    "form",
    { class: "card seat-form", novalidate: true, onsubmit, oninput },
    ...fields.map(({ element }) => element),
    problem,
    button,
  );
  return form;
}
