// The players on this device: switching between them, starting a new one, and forgetting one.

import { forget, playAs, startNewPlayer } from "../app/devices.js";
import { disclosure, fill, html } from "../app/dom.js";
import { knownPlayers, playerLabel } from "../app/known-players.js";
import { announce } from "../app/messages.js";
import { onKnownPlayers, playerId, retryRefused } from "../app/player.js";
import { navigate } from "../app/router.js";
import { isolated } from "../app/wording.js";
import { action } from "../parts/action.js";
import { illustration } from "../parts/art.js";
import { codeForm, HOW_TO_GET_A_CODE } from "../parts/device-code.js";
import { askToConfirm } from "../parts/dialog.js";
import { formScreen } from "./form-screen.js";

/** @import { KnownPlayer } from "../app/known-players.js" */

/** @param {AbortSignal} signal */
export function playersScreen(signal) {
  const list = html("ul", { class: "known-players" });
  const { button, problem } = action("New player", start, signal, "primary");

  async function start() {
    await startNewPlayer();
    // Not by the signal, since the switch has made this screen anew.
    if (location.hash === "#/players") navigate("./");
  }

  /** @param {KnownPlayer} player */
  async function askToForget(player) {
    const name = isolated(playerLabel(player));
    const words = {
      question: `Forget ${name} on this device?`,
      detail:
        "Unless this player is on another device too, their games and ratings are lost to them for good. To keep them, first get a code under Your player and use it on another device. Nothing is deleted from the server.",
      yes: "Forget player",
      no: "Keep player",
    };
    if (!(await askToConfirm(words, signal))) return;
    forget(player);
    announce(`This device has forgotten ${name}.`);
    screen.content.querySelector("h1")?.focus();
  }

  function render() {
    const rows = knownPlayers().map((player) => row(player, () => askToForget(player)));
    fill(list, ...rows);
  }

  onKnownPlayers(render, signal);
  render();
  retryRefused();
  const bring = disclosure(
    "Bring a player from another device",
    codeForm(HOW_TO_GET_A_CODE, signal),
  );
  const card = html(
    "div",
    { class: "card carry" },
    list,
    problem,
    html("div", { class: "buttons" }, button),
    bring,
    html(
      "p",
      { class: "hint" },
      "Anyone at this device can play as any of these players. On a computer that is not yours, forget your player before you leave.",
    ),
  );
  const text = "Each player has their own games.";
  const screen = formScreen("Who is playing?", text, card, illustration("player"));
  return screen;
}

/** @type {(player: KnownPlayer, onForget: () => void) => HTMLElement} */
function row(player, onForget) {
  const { id, name, alias, isRefused } = player;
  const [label, isPlaying] = [playerLabel(player), id === playerId()];

  function play() {
    playAs(id);
    navigate("./");
  }

  return html(
    "li",
    { class: isPlaying && "playing" },
    html(
      "span",
      { class: "row-text" },
      html("b", {}, html("bdi", {}, label)),
      name && html("small", {}, alias),
      isPlaying && html("small", {}, "Playing now"),
      isRefused && html("small", {}, "The server does not know this player at the moment."),
    ),
    html(
      "div",
      { class: "buttons" },
      !isPlaying &&
        !isRefused &&
        html("button", { "aria-label": `Switch to ${label}`, onclick: play }, "Switch"),
      html("button", { "aria-label": `Forget ${label}`, onclick: onForget }, "Forget"),
    ),
  );
}
