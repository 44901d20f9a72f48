// Says which name a stranger sees, on a server that shows them no typed one.

import { fill, html } from "../app/dom.js";
import { currentPlayer, onKnownPlayers } from "../app/player.js";

/** @param {AbortSignal} signal */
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
