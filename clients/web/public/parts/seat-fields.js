// The choice of a character and a name.

import { html } from "../app/dom.js";
import { OWN_SEAT } from "../app/last-seats.js";
import { client, onPlayerChange } from "../app/player.js";
import { recall, remember } from "../app/storage.js";
import { portrait } from "./art.js";

/** @import { Character } from "../client/noughts.js" */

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
