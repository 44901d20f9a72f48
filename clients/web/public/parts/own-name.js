// Where a player sets and clears their own name, and reads who sees it.

import { html, setText } from "../app/dom.js";
import { client, notePlayer } from "../app/player.js";
import { action } from "./action.js";

/** @import { Player, PublicNames } from "../client/noughts.js" */

const FRIENDS_SEE_IT =
  "It is your name in games with friends and the computer, unless you type another there. Anyone who has such a game’s link sees it, and so does whoever uses this device.";

/**
 * @param {{ player: Player, token: string }} me
 * @param {PublicNames} publicNames
 * @param {AbortSignal} signal
 */
export function ownNameForm({ player, token }, publicNames, signal) {
  const field = html("input", { type: "text", dir: "auto", autocomplete: "off" });
  const outcome = html("p", { class: "outcome", role: "status" });
  const save = action("Save name", () => rename(field.value.trim()), signal, "primary");
  const clear = action("Clear name", () => rename(""), signal);

  /** @param {string} name Empty for none. */
  async function rename(name) {
    for (const line of [outcome, save.problem, clear.problem]) setText(line);
    const options = { token };
    const renamed = await (name ? client.rename(name, options) : client.clearName(options));
    notePlayer(renamed);
    show(renamed);
    setText(outcome, `${name ? "Saved" : "Cleared"}. Earlier games keep the name that they had.`);
  }

  /** @param {Player} player */
  function show({ name = "" }) {
    field.value = name;
    if (!name && document.activeElement === clear.button) save.button.focus();
    clear.button.hidden = !name;
  }

  const alias = html("b", {}, player.alias);
  const strangers =
    publicNames === "PUBLIC_NAMES_TYPED"
      ? [
          html("strong", {}, "Strangers see this name too, "),
          "in quick matches and on the leaderboard. With no name, the leaderboard shows you as ",
        ]
      : ["Strangers never see this name. In quick matches and on the leaderboard you are "];
  show(player);
  return html(
    "form",
    { class: "carry" },
    html("p", {}, FRIENDS_SEE_IT),
    html("p", { class: "note alias" }, ...strangers, alias, "."),
    html("label", { class: "field" }, "Your own name", field),
    save.problem,
    clear.problem,
    html("div", { class: "buttons" }, save.button, clear.button),
    outcome,
  );
}
