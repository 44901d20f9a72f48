// Screens that say why there is nothing to show.

import { illustration } from "../parts/art.js";
import { refresh } from "../state/router.js";
import { buttons, heading, waitingLine } from "../ui/elements.js";
import { explain, reasonOf } from "../ui/failures.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @import { Page, Screen } from "../state/router.js" */
/** @import { Child } from "../ui/render.js" */

/** @type {Screen} */
export const noSuchPage = () => messagePage(t("trouble-no-page"), t("trouble-check-link"));

/** @type {(error: unknown, willRetry?: boolean, tryAgain?: () => void) => Screen} */
export function failureScreen(error, willRetry = false, tryAgain = refresh) {
  const [reason, text] = [reasonOf(error), explain(error)];
  return () => {
    if (reason === "ROOM_NOT_FOUND")
      return messagePage(t("trouble-no-room"), t("trouble-no-room-detail"));
    if (reason === "ROOM_DAMAGED") return messagePage(t("trouble-damaged"), text);
    return messagePage(t(reason === "RATE_LIMITED" ? "trouble-wait" : "trouble"), text, {
      action: html("button", { onclick: () => tryAgain() }, t("try-again")),
      more: willRetry && waitingLine(t("trouble-retrying")),
    });
  };
}

/** @type {(title: string, text: string, extras?: { action?: Child, more?: Child }) => Page} */
export const messagePage = (title, text, { action, more } = {}) => ({
  title,
  content: html(
    "div",
    { class: "narrow card message", key: "message" },
    illustration("puzzled"),
    heading(title),
    html("p", {}, text),
    buttons(action, html("a", { class: "button primary", href: "./" }, t("start-a-game"))),
    more,
  ),
});
