// Starts the app.

import { page } from "./page.js";
import { screenAt } from "./routes.js";
import { failureScreen } from "./screens/trouble.js";
import { takeNoticedPlayer } from "./state/address.js";
import { startAttention } from "./state/attention.js";
import { boot } from "./state/boot.js";
import { startCancelledSearches } from "./state/cancelled-searches.js";
import { startDeadlines } from "./state/deadlines.js";
import { playAs } from "./state/devices.js";
import { dropDrafts } from "./state/drafts.js";
import { startInbox } from "./state/inbox.js";
import { startLanguage } from "./state/language.js";
import { onHandover, startPlayer } from "./state/player.js";
import { startPush } from "./state/push.js";
import { refresh, startRouter } from "./state/router.js";
import { startRunningGames } from "./state/running-games.js";
import { startTabs } from "./state/tabs.js";
import { reconnectOnWaking } from "./state/waking.js";
import { rescueFocus } from "./ui/focus.js";
import { noteControls, startPressGuard } from "./ui/press-guard.js";
import { startDrawing } from "./ui/render.js";

/** @param {HTMLElement} root */
function start(root) {
  startTabs();
  startDeadlines();
  startPlayer();
  const noticed = takeNoticedPlayer();
  if (noticed) playAs(noticed);
  startInbox();
  startAttention();
  startRunningGames();
  startCancelledSearches();
  startPush(playAs);
  reconnectOnWaking();
  // Nothing that one player has on screen, or has typed, or is searching for, is for the next.
  onHandover(dropDrafts);
  onHandover(refresh);
  startPressGuard();
  // The history can bring a page back from the cache, with its room as it was then.
  const [loading] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  startRouter(screenAt, failureScreen, {
    room: loading?.type === "back_forward" ? undefined : boot.room,
  });
  startDrawing(root, page, (focusedBefore) => {
    rescueFocus(focusedBefore);
    noteControls(focusedBefore);
  });
}

startLanguage("words").then(
  () => {
    // It is gone if a style did not load.
    const root = document.getElementById("app");
    if (root) start(root);
  },
  () => dispatchEvent(new Event("load-failure")),
);
