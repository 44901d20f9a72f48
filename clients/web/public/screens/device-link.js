// Where a device code's link lands. Anyone can send such a link, so only a press spends the code.

import { redeem } from "../app/devices.js";
import { heading, html } from "../app/dom.js";
import { currentPlayer } from "../app/player.js";
import { refresh } from "../app/router.js";
import { action } from "../parts/action.js";
import { illustration } from "../parts/art.js";
import { allowTimeToRead } from "../parts/reading-time.js";

const TITLE = "Bring your player to this device?";

/**
 * Either answer leads on to the screen that the rest of the address names.
 * @type {(code: string, signal: AbortSignal) => import("../app/router.js").Screen}
 */
export function deviceLinkScreen(code, signal) {
  async function bring() {
    await redeem(code);
    if (!signal.aborted) refresh();
  }

  const { button, problem } = action("Yes, I made this link", bring, signal, "primary");
  const content = html(
    "div",
    { class: "narrow card message" },
    illustration("player"),
    heading(TITLE),
    html(
      "p",
      {},
      "This link makes you the player who made it, with their name and games.",
      currentPlayer() && " The player who is here now stays on this device too.",
    ),
    html(
      "p",
      { class: "note" },
      html("strong", {}, "Go on only if you made it yourself. "),
      "If someone sent it to you, they could see your next games and play in your place.",
    ),
    problem,
    allowTimeToRead(
      html("div", { class: "buttons" }, html("button", { onclick: refresh }, "No thanks"), button),
    ),
  );
  return { title: TITLE, content };
}
