// The choice of a character and a name. The name goes to one room, and is never the player's own.

import { boot } from "../state/boot.js";
import { playerLabel } from "../state/known-players.js";
import { lastSeat, OWN_SEAT, rememberSeat } from "../state/last-seats.js";
import { currentPlayer } from "../state/player.js";
import { field } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { isolated, rich, t } from "../ui/words.js";
import { portrait } from "./art.js";

/** @import { Child } from "../ui/render.js" */

/**
 * @param {import("./seat-form.js").SeatForm} form
 * @param {object} [options]
 * @param {string} [options.key] Under which the choice is remembered for next time.
 * @param {"X" | "O"} [options.mark] Set where two people share the form.
 * @param {string} [options.whoSees] The id of what is said under the name.
 * @param {() => Child} [options.inPlaceOfName] Shown where no name is asked for.
 * @param {() => string | undefined} [options.usualName] That of a seat which is given none.
 * @param {() => string | undefined} [options.taken] The character that the other seat has.
 */
export function seatFields(form, options = {}) {
  const { key = OWN_SEAT, mark, whoSees, inPlaceOfName, taken } = options;
  const { usualName = () => (mark ? undefined : currentPlayer()?.name) } = options;
  // As in the request, since a refusal names the field at fault.
  const prefix = mark ? `${mark.toLowerCase()}_` : "";
  const [nameField, characterField] = [`${prefix}name`, `${prefix}character_id`];
  const wanted = () =>
    boot.characters.find(({ id }) => id === form.text(characterField, lastSeat(key).characterId));
  const free = () => boot.characters.filter(({ id }) => id !== taken?.());
  const chosen = () => free().find((it) => it === wanted()) ?? free()[0];
  // On a shared form, a seat that has not been chosen for starts with a character all the same.
  const first = mark && chosen();

  const isLocked = () => currentPlayer()?.nameLocked;

  /** The choice, which is also remembered. */
  function take() {
    const typed =
      inPlaceOfName || isLocked() ? "" : form.text(nameField, lastSeat(key).name).trim();
    const seat = { characterId: chosen()?.id, name: typed || undefined };
    rememberSeat(key, seat);
    return seat;
  }

  /** @param {import("../state/boot.js").CastMember} character */
  function choice({ id, name }) {
    const radio = {
      ...form.radio(characterField, id, id === chosen()?.id),
      disabled: id === taken?.(),
    };
    const label = html("span", { translate: "no" }, name);
    return html("label", { key: id }, html("input", radio), portrait(id), label);
  }

  function displacement() {
    const [lost, got] = [wanted() ?? first, chosen()];
    if (!lost || !got || lost === got) return undefined;
    return t("form-character-taken", { lost: isolated(lost.name), got: isolated(got.name) });
  }

  const nameInput = () =>
    field(
      [
        mark ? t("form-name-of", { mark }) : t("form-name"),
        " ",
        html("small", {}, t("form-optional")),
      ],
      {
        ...form.input(nameField, lastSeat(key).name),
        dir: "auto",
        // The browser would offer what was typed for a friend, or by the last pupil.
        autocomplete: "off",
        placeholder: usualName() ?? chosen()?.name,
        "aria-describedby": whoSees && `${key}-who-sees`,
      },
    );

  const view = () =>
    html(
      "fieldset",
      {},
      html("legend", {}, mark ? t("form-who-plays", { mark }) : t("form-character")),
      html("div", { class: "cast" }, (mark ? boot.characters : free()).map(choice)),
      mark && html("p", { class: "hint displaced", role: "status" }, displacement()),
      isLocked() ? lockedNameNote() : (inPlaceOfName?.() ?? nameInput()),
      form.faultLine(nameField),
      whoSees &&
        !isLocked() &&
        html("p", { id: `${key}-who-sees`, class: "hint who-sees" }, t(whoSees)),
    );

  return { view, take, chosen };
}

/** Stands in for the name on a server that shows strangers no typed one. */
export function aliasNote() {
  const alias = currentPlayer()?.alias;
  // A visitor has none until the search makes them a player.
  const words = alias
    ? rich("form-alias", { alias: html("b", { translate: "no" }, alias) })
    : t("form-alias-to-come");
  return html("p", { class: "note alias" }, words);
}

/** Stands in for the name of a player who cannot choose one. */
export function lockedNameNote() {
  const name = html("b", { translate: "no" }, isolated(playerLabel(currentPlayer() ?? {})));
  return html("p", { class: "note alias" }, rich("form-name-locked", { name }));
}
