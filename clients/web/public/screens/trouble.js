// Screens that say why there is nothing to show.

import { heading, html } from "../app/dom.js";
import { explain, reasonOf } from "../app/failures.js";
import { refresh } from "../app/router.js";
import { illustration } from "../parts/art.js";

const CHECK_THE_LINK = "Check that the link is whole, or start a game of your own.";

export const noSuchPageScreen = () => message("There is no such page", CHECK_THE_LINK);

/** @param {unknown} error */
export function failureScreen(error) {
  const tryAgain = html("button", { onclick: refresh }, "Try again");
  switch (reasonOf(error)) {
    case "ROOM_NOT_FOUND":
      return message("There is no such room", CHECK_THE_LINK);
    case "ROOM_DAMAGED":
      return message("This room cannot be opened", explain(error));
    case "TOO_MANY_SPECTATORS":
      return message(
        "Too many people are watching",
        "Every spectator’s place in this room is taken. One comes free as soon as somebody leaves.",
        tryAgain,
      );
    case "RATE_LIMITED":
      return message("Wait a little", explain(error), tryAgain);
    default:
      return message("That did not work", explain(error), tryAgain);
  }
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement} [action]
 */
export function message(title, text, action) {
  const home = html("a", { class: "button primary", href: "./" }, "Start a game");
  const content = html(
    "div",
    { class: "narrow card message" },
    illustration("puzzled"),
    heading(title),
    html("p", {}, text),
    html("div", { class: "buttons" }, action, home),
  );
  return { title, content };
}
