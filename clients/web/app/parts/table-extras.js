// What is seldom needed at a table, and too large for it: each opens in a dialog.

import { linkInThisApp, linkToShare } from "../state/address.js";
import { isOpenToWatch } from "../state/boot.js";
import { closeOnBack } from "../state/router.js";
import { closeButton, openDialog } from "../ui/dialog.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";
import { carryPanel } from "./carry-panel.js";
import { codeForm } from "./code-form.js";
import { sharePanel } from "./share.js";

/** @import { Description } from "../ui/render.js" */

/** @param {import("../state/live-room.js").LiveRoom} live */
export function tableExtras({ view, signal }) {
  /** @type {(id: string, start: (closed: AbortSignal) => () => Description) => Description} */
  function opener(id, start) {
    /** @param {AbortSignal} closed */
    function dialog(closed) {
      const panel = start(closed);
      closeOnBack(closed);
      return () => ({ title: t(id), content: [closeButton(), panel()], look: "extra" });
    }
    return html("button", { class: "quiet", onclick: () => openDialog(dialog, signal) }, t(id));
  }

  if (view.isClosed) return undefined;
  return html(
    "div",
    { class: "extras" },
    view.isSeated && opener("carry", (closed) => carryPanel(linkInThisApp(view.room.id), closed)),
    view.isSeated &&
      isOpenToWatch(view.room) &&
      opener("table-let-watch", () => sharePanel(linkToShare(view.room))),
    !view.isSeated &&
      opener("room-own-game", (closed) => codeForm(closed).bind(null, t("code-from-room"))),
  );
}
