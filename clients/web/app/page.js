// The whole page, as a function of the app's state.

import { masthead } from "./parts/masthead.js";
import { runningGameBanner } from "./parts/running-game.js";
import { news } from "./state/attention.js";
import { asset, boot } from "./state/boot.js";
import { currentScreen } from "./state/router.js";
import { dialog } from "./ui/dialog.js";
import { floatingMessages, warningList } from "./ui/messages.js";
import { html } from "./ui/render.js";
import { facts, t } from "./ui/words.js";

export function page() {
  const { key, screen } = currentScreen();
  const { title = "", content = loading(), notice } = screen?.() ?? {};
  showInTab(title);
  const isTable = typeof content === "function";
  // The banner floats, except where it would cover a board.
  const banner = runningGameBanner();
  const warnings = [isTable && banner, warningList(), notice];
  return [
    masthead(),
    html("main", { id: "screen", key }, isTable ? content(warnings) : [...warnings, content]),
    !isTable && banner,
    floatingMessages(),
    dialog(),
  ];
}

const loading = () => html("p", { class: "loading", key: "loading", role: "status" }, t("loading"));

/**
 * The tab's title and icon tell of the games that want a look.
 * @param {string} screenTitle
 */
function showInTab(screenTitle) {
  const { count, headline } = news();
  const title = facts(headline && `(${count}) ${t(headline)}`, screenTitle, boot.site.name);
  if (document.title !== title) document.title = title;
  const [link, icon] = [
    document.getElementById("icon"),
    asset(headline && boot.site.logo === "icon.svg" ? "icon-news.svg" : boot.site.logo),
  ];
  if (link?.getAttribute("href") !== icon) link?.setAttribute("href", icon);
}
