// The choice of a character and a name. The name goes to one room, and is never the player's own.

import { fill, html } from "../app/dom.js";
import { lastSeat, OWN_SEAT, rememberSeat } from "../app/last-seats.js";
import { currentPlayer, onKnownPlayers, onPlayerChange } from "../app/player.js";
import { portrait } from "./art.js";

/** @import { Character } from "../client/noughts.js" */

export const SEEN_BY_LINK = "Only people who have this game’s link see it.";

/**
 * @param {Character[]} characters
 * @param {AbortSignal} signal
 * @param {object} [options]
 * @param {string} [options.key] Under which the choice is remembered for next time.
 * @param {string} [options.legend]
 * @param {string} [options.nameLabel]
 * @param {string} [options.whoSees] Said under the name.
 * @param {HTMLElement} [options.inPlaceOfName] Shown where no name is asked for.
 * @param {boolean} [options.isOwn] Whether the seat has the player's own name if it is given none.
 */
export function seatFields(characters, signal, options = {}) {
  const { key = OWN_SEAT, legend = "Pick a character", nameLabel = "Your name" } = options;
  const { whoSees, inPlaceOfName, isOwn = true } = options;
  const last = lastSeat(key);
  const choices = characters.map((character) => ({
    character,
    radio: html("input", { type: "radio", name: key, checked: character.id === last.characterId }),
  }));
  const name = html("input", {
    type: "text",
    dir: "auto",
    // The browser would offer what was typed for a friend, or by the last pupil.
    autocomplete: "off",
    "aria-describedby": whoSees && `${key}-who-sees`,
    value: last.name,
  });
  // A default value gives way to whatever has been typed.
  onPlayerChange(() => (name.defaultValue = lastSeat(key).name ?? ""), signal);
  const chosen = () => choices.find(({ radio }) => radio.checked)?.character;
  const suggestName = () =>
    (name.placeholder = (isOwn && currentPlayer()?.name) || (chosen()?.name ?? ""));
  onKnownPlayers(suggestName, signal);

  /** @param {string} [takenId] The character that the other seat has. */
  function exclude(takenId) {
    for (const { character, radio } of choices) radio.disabled = character.id === takenId;
    const free = choices.map(({ radio }) => radio).filter((radio) => !radio.disabled);
    if (free[0] && !free.some((radio) => radio.checked)) free[0].checked = true;
    suggestName();
  }

  /** The choice, which is also remembered. With no name, the seat gets the placeholder. */
  function take() {
    const typed = inPlaceOfName ? "" : name.value.trim();
    const seat = { characterId: chosen()?.id, name: typed || undefined };
    rememberSeat(key, seat);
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
    inPlaceOfName ??
      html(
        "label",
        { class: "field" },
        html("span", {}, nameLabel, html("small", {}, " (optional)")),
        name,
      ),
    whoSees && html("p", { id: `${key}-who-sees`, class: "hint who-sees" }, whoSees),
  );
  exclude(undefined);
  return { element, chosen, exclude, take };
}

/**
 * Stands in for the name on a server that shows strangers no typed one.
 * @param {AbortSignal} signal
 */
export function aliasNote(signal) {
  const note = html("p", { class: "note alias" });
  function render() {
    const alias = currentPlayer()?.alias;
    // A visitor has none until the search makes them a player.
    if (!alias)
      fill(note, "Strangers see you under a made-up name, which you get when you search.");
    else fill(note, "Strangers see you as ", html("b", {}, alias), ".");
  }
  onKnownPlayers(render, signal);
  render();
  return note;
}
