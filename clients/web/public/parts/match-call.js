// Calls a player to a quick match that they have not seen, as when they cancelled just as they
// were paired. It floats, so that it moves no board.

import { roomPath } from "../app/address.js";
import { byId, fill, html } from "../app/dom.js";
import { other } from "../app/view.js";
import { name } from "../app/wording.js";

/** A search that is still on screen gets to its room by then. */
const GRACE = 1_000;

/** @type {string | undefined} */
let roomId;
let timer = 0;

/** @param {import("../app/view.js").View} [view] Left out when there is no such match. */
export function callToMatch(view) {
  if (view?.room.id === roomId) return;
  roomId = view?.room.id;
  clearTimeout(timer);
  fill(byId("match-call"));
  if (!view?.you) return;
  const link = html(
    "a",
    { class: "pill", href: roomPath(view.room.id) },
    `You were paired with ${name(view, other(view.you))}. `,
    html("u", {}, "Go to the game"),
    " before it is called off.",
  );
  timer = setTimeout(() => fill(byId("match-call"), link), GRACE);
}
