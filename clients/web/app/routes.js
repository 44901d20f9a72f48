// Which screen each address has.

import { deviceLinkScreen } from "./screens/device-link.js";
import { gamesScreen } from "./screens/games.js";
import { homeScreen } from "./screens/home.js";
import { leaderboardScreen } from "./screens/leaderboard.js";
import { computerScreen, inviteScreen, sharedScreen } from "./screens/new-game.js";
import { playerScreen } from "./screens/player.js";
import { playersScreen } from "./screens/players.js";
import { loadRoomScreen, roomScreen } from "./screens/room.js";
import { rulesScreen } from "./screens/rules.js";
import { strangerScreen } from "./screens/stranger.js";
import { noSuchPage } from "./screens/trouble.js";
import { takeDeviceCode } from "./state/address.js";
import { hasFeature } from "./state/boot.js";
import { retryOnInvalidToken } from "./state/player.js";

/** @type {import("./state/router.js").Routes} */
export function screenAt(route, signal, { room, ...handover }) {
  const code = takeDeviceCode();
  if (code !== undefined) return deviceLinkScreen(code, signal);
  const [section, id = ""] = route.split("/");
  switch (section) {
    case "":
      return homeScreen;
    case "computer":
      return computerScreen(id, signal);
    case "invite":
      return hasFeature("invites") ? inviteScreen(signal) : noSuchPage;
    case "shared":
      return sharedScreen(signal);
    case "stranger":
      return hasFeature("quick-match") ? strangerScreen(id, handover, signal) : noSuchPage;
    case "leaderboard":
      return hasFeature("leaderboard")
        ? retryOnInvalidToken(() => leaderboardScreen(id, signal))
        : noSuchPage;
    case "games":
      return gamesScreen(signal);
    case "player":
      return retryOnInvalidToken(() => playerScreen(signal));
    case "players":
      return playersScreen(signal);
    case "rules":
      return rulesScreen;
    case "r":
      return room
        ? roomScreen(room, signal)
        : retryOnInvalidToken(() => loadRoomScreen(id, signal));
    default:
      return noSuchPage;
  }
}
