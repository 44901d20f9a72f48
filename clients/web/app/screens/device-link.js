// Where a device code's link lands. Anyone can send such a link, so only a press spends the code.

import { illustration } from "../parts/art.js";
import { dropDeviceCode, takeDeviceCode } from "../state/address.js";
import { faultInCode, redeem } from "../state/devices.js";
import { currentPlayer } from "../state/player.js";
import { refresh } from "../state/router.js";
import { heading } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { sentences, t } from "../ui/words.js";
import { messagePage } from "./trouble.js";

/**
 * Either answer leads on to the screen that the rest of the address names.
 * @type {(code: string, signal: AbortSignal) => import("../state/router.js").Screen}
 */
export function deviceLinkScreen(code, signal) {
  const bringing = new Task(() => redeem(code).then(goOn), signal);

  function goOn() {
    // Not by the signal, since a change of player has started this screen anew.
    if (takeDeviceCode() !== code) return;
    dropDeviceCode();
    refresh();
  }

  return () => {
    const fault = faultInCode(code);
    const action = html("button", { onclick: goOn }, t(fault ? "got-it" : "no-thanks"));
    if (fault) return messagePage(t("bring-useless"), fault, { action });
    const content = html(
      "div",
      { class: "narrow card message" },
      illustration("player"),
      heading(t("bring")),
      html("p", {}, sentences(t("bring-detail"), currentPlayer() && t("bring-keeps-player"))),
      html(
        "p",
        { class: "note" },
        html("strong", {}, t("bring-warning")),
        " ",
        t("bring-warning-detail"),
      ),
      bringing.problemLine(),
      html(
        "div",
        { class: "buttons confirmation" },
        action,
        bringing.button(t("bring-yes"), { class: "primary" }),
      ),
    );
    return { title: t("bring"), content };
  };
}
