// Portraits and other round pictures.

import { asset } from "../state/boot.js";
import { html } from "../ui/render.js";

/** @import { Seat } from "../../public/client/noughts.js" */

/** @type {(name: string, look?: string) => import("../ui/render.js").Description} */
const roundImage = (name, look = "") =>
  html("img", { class: `portrait ${look}`, src: asset(name), alt: "", width: 128, height: 128 });

/**
 * Served from here rather than from `imageUrl`, which may name another host.
 * @param {string} id Of a character or an opponent.
 */
export const portrait = (id) => roundImage(`art/${id}.svg`);

/**
 * The app's own pictures show nobody, since the cast is the operator's to change.
 * @param {"invite" | "shared" | "stranger" | "leaderboard" | "player" | "puzzled"} name
 */
export const illustration = (name) => roundImage(`illustrations/${name}.svg`);

/** @param {Partial<Seat>} [seat] */
export function seatPortrait(seat) {
  const id = seat?.characterId ?? seat?.opponentId;
  if (!id) return html("span", { class: "portrait empty", "aria-hidden": "true" }, "?");
  return roundImage(`art/${id}.svg`, seat?.deleted ? "deleted" : "");
}
