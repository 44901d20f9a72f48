// Starts the moderators' console. It borrows the app's way of drawing, its controls and its words.

import { languageChoice } from "../app/parts/language-choice.js";
import { boot } from "../app/state/boot.js";
import { startLanguage } from "../app/state/language.js";
import { dialog } from "../app/ui/dialog.js";
import { focusAfterDrawing, rescueFocus } from "../app/ui/focus.js";
import { floatingMessages } from "../app/ui/messages.js";
import { noteControls, startPressGuard } from "../app/ui/press-guard.js";
import { html, redraw, startDrawing } from "../app/ui/render.js";
import { facts, t } from "../app/ui/words.js";
import { actionsScreen } from "./actions.js";
import { address } from "./parts.js";
import { playersScreen } from "./players.js";
import { roomsScreen } from "./rooms.js";
import { session, signOut } from "./session.js";
import { signInScreen } from "./sign-in.js";

const SECTIONS = /** @type {const} */ ([
  { name: "players", label: "console-players", screen: playersScreen },
  { name: "rooms", label: "console-rooms", screen: roomsScreen },
  { name: "actions", label: "console-actions", screen: actionsScreen },
]);

/** @type {{ key: string, leaving: AbortController, view: ReturnType<typeof signInScreen> } | undefined} */
let current;

function page() {
  const [, name, id = ""] = location.hash.split("/");
  const section = session() && (SECTIONS.find((it) => it.name === name) ?? SECTIONS[0]);
  const key = `${section?.name}/${id}`;
  if (current?.key !== key) {
    current?.leaving.abort();
    if (current) focusAfterDrawing("h1");
    const leaving = new AbortController();
    current = { key, leaving, view: (section?.screen ?? signInScreen)(id, leaving.signal) };
  }
  document.title = facts(t("console-title"), boot.site.name);
  const link = (/** @type {(typeof SECTIONS)[number]} */ it) =>
    html("a", { href: address(it.name), "aria-current": it === section && "page" }, t(it.label));
  return [
    html(
      "header",
      { class: "console-header" },
      html("b", {}, t("console-title")),
      section && SECTIONS.map(link),
      section && html("button", { class: "quiet", onclick: signOut }, t("console-sign-out")),
      languageChoice(),
    ),
    html("main", { class: "console", key }, ...current.view()),
    floatingMessages(),
    dialog(),
  ];
}

/** @param {HTMLElement} root */
function start(root) {
  addEventListener("hashchange", redraw);
  startPressGuard();
  startDrawing(root, page, (focusedBefore) => {
    rescueFocus(focusedBefore);
    noteControls(focusedBefore);
  });
}

startLanguage("console/words").then(
  () => {
    const root = document.getElementById("app");
    if (root) start(root);
  },
  () => dispatchEvent(new Event("load-failure")),
);
