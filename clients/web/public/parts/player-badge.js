// Says at the top of the page who is playing, so that the next person at a shared device notices.

import { byId, fill, html } from "../app/dom.js";
import { knownPlayers, playerLabel } from "../app/known-players.js";
import { currentPlayer, onKnownPlayers } from "../app/player.js";

export function startPlayerBadge() {
  onKnownPlayers(render);
  render();
}

function render() {
  const [badge, player] = [byId("player-badge"), currentPlayer()];
  badge.hidden = knownPlayers().length === 0;
  const who = player
    ? html("span", {}, "Playing as ", html("b", {}, html("bdi", {}, playerLabel(player))))
    : html("span", {}, "Nobody is playing yet");
  fill(badge, who, " ", html("u", {}, player ? "Not you?" : "Choose a player"));
}
