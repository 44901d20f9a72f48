// Starts the app.

import { startPlayerBadge } from "../parts/player-badge.js";
import { startRunningGame } from "../parts/running-game.js";
import { deviceLinkScreen } from "../screens/device-link.js";
import { gamesScreen } from "../screens/games.js";
import { homeScreen } from "../screens/home.js";
import { leaderboardScreen } from "../screens/leaderboard.js";
import { computerScreen, inviteScreen, sharedScreen, strangerScreen } from "../screens/new-game.js";
import { playerScreen } from "../screens/player.js";
import { playersScreen } from "../screens/players.js";
import { roomScreen } from "../screens/room.js";
import { rulesScreen } from "../screens/rules.js";
import { failureScreen, noSuchPageScreen } from "../screens/trouble.js";
import { takeDeviceCode, takeNoticedPlayer } from "./address.js";
import { startAttention } from "./attention.js";
import { startCancelledSearches } from "./cancelled-searches.js";
import { startDeadlines } from "./deadlines.js";
import { playAs } from "./devices.js";
import { startInbox } from "./inbox.js";
import { despiteBadToken, onHandover, startPlayer } from "./player.js";
import { startPush } from "./push.js";
import { refresh, startRouter } from "./router.js";
import { startTabs } from "./tabs.js";
import { reconnectOnWaking } from "./waking.js";

/** @type {import("./router.js").Routes} */
async function screenAt(route, signal) {
  const code = takeDeviceCode();
  if (code !== undefined) return deviceLinkScreen(code, signal);
  const [section, id = ""] = route.split("/");
  switch (section) {
    case "":
      return homeScreen(signal);
    case "computer":
      return computerScreen(id, signal);
    case "invite":
      return inviteScreen(signal);
    case "shared":
      return sharedScreen(signal);
    case "stranger":
      return strangerScreen(signal);
    case "leaderboard":
      return leaderboardScreen(id, signal);
    case "games":
      return gamesScreen(signal);
    case "player":
      return playerScreen(signal);
    case "players":
      return playersScreen(signal);
    case "rules":
      return rulesScreen();
    case "r":
      return roomScreen(id, signal);
    default:
      return noSuchPageScreen();
  }
}

startTabs();
startDeadlines();
startPlayer();
const noticed = takeNoticedPlayer();
if (noticed) playAs(noticed);
startPlayerBadge();
startInbox();
startAttention();
startRunningGame();
startCancelledSearches();
startPush(playAs);
reconnectOnWaking();
// Nothing that one player has on screen, or has typed, or is searching for, is for the next.
onHandover(refresh);
startRouter((route, signal) =>
  despiteBadToken(() => screenAt(route, signal)).catch((error) =>
    // A screen that was left while it loaded has not failed, and is never shown.
    signal.aborted ? noSuchPageScreen() : failureScreen(error),
  ),
);
