// Portraits and other round pictures.

import { html } from "../app/dom.js";

/** @import { Seat } from "../client/noughts.js" */

/** @param {string} src */
const roundImage = (src) =>
  html("img", { class: "portrait", src, alt: "", width: 128, height: 128 });

/**
 * Served from here rather than from `imageUrl`, which may name another host.
 * @param {string} id Of a character or an opponent.
 */
export const portrait = (id) => roundImage(`art/${encodeURIComponent(id)}.svg`);

/**
 * The app's own pictures show nobody, since the cast is the operator's to change.
 * @param {"invite" | "shared" | "stranger" | "leaderboard" | "player" | "puzzled"} name
 */
export const illustration = (name) => roundImage(`illustrations/${name}.svg`);

/** @param {Seat} [seat] */
export function seatPortrait(seat) {
  const id = seat?.characterId ?? seat?.opponentId;
  if (!id) return html("span", { class: "portrait empty", "aria-hidden": "true" }, "?");
  const picture = portrait(id);
  picture.classList.toggle("deleted", seat?.deleted === true);
  return picture;
}
