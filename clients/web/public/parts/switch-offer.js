// Offers a room's seat to its player, when they are on this device but someone else is playing.

import { playAs } from "../app/devices.js";
import { html } from "../app/dom.js";
import { knownPlayer, playerLabel } from "../app/known-players.js";
import { playerId } from "../app/player.js";
import { isolated } from "../app/wording.js";

/** @param {import("../client/noughts.js").Room} room */
export function switchOffer({ x, o }) {
  const seated = [x.playerId, o?.playerId];
  if (playerId() && seated.includes(playerId())) return undefined;
  const owner = seated.map(knownPlayer).find((player) => player && !player.isRefused);
  if (!owner) return undefined;
  const name = isolated(playerLabel(owner));
  return html(
    "div",
    { class: "note warning switch-offer" },
    html("p", {}, `${name} has a seat here, and also plays on this device.`),
    html("button", { class: "quiet", onclick: () => playAs(owner.id) }, "Switch to them"),
  );
}
