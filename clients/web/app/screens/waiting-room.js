// A room that nobody has joined: the link to send, or the news that it has closed.

import * as wording from "../game/wording.js";
import { seatPortrait } from "../parts/art.js";
import { carryPanel } from "../parts/carry-panel.js";
import { commandButtons } from "../parts/command-buttons.js";
import { gameSummary, roomTerms } from "../parts/game-summary.js";
import { pushOffer } from "../parts/push-panel.js";
import { sharePanel } from "../parts/share.js";
import { linkInThisApp, linkToShare } from "../state/address.js";
import { isOpenToWatch } from "../state/boot.js";
import { buttons, disclosure, heading, hint } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { sentences, t } from "../ui/words.js";

/** @type {(live: import("../state/live-room.js").LiveRoom) => import("../state/router.js").Screen} */
export function waitingRoom(live) {
  const share = sharePanel(linkToShare(live.view.room), pushOffer(live.signal));
  const carry = carryPanel(linkInThisApp(live.view.room.id), live.signal);
  const commands = commandButtons(live);

  /** @param {import("../../public/client/noughts.js").Room} room */
  const invitation = (room) => [
    html(
      "div",
      { class: "card invitation" },
      gameSummary(room.rules),
      roomTerms(room),
      share(),
      hint(
        sentences(
          t(isOpenToWatch(room) ? "waiting-who-plays-or-watches" : "waiting-who-plays"),
          t("waiting-no-need"),
          room.rules.clock && t("waiting-clock"),
        ),
      ),
    ),
    html("div", { class: "buttons commands" }, commands()),
    disclosure(t("carry"), carry()),
  ];

  return () => {
    const { view } = live;
    const intro = html(
      "div",
      { class: "intro" },
      html("span", { class: "pair" }, seatPortrait(view.room.x), seatPortrait()),
      html(
        "div",
        {},
        heading(t(view.isClosed ? "waiting-ended" : "waiting")),
        html("p", { class: "status-line" }, wording.status(view)),
      ),
    );
    const startAnew = buttons(
      html("a", { class: "button primary", href: "./" }, t("start-a-new-game")),
    );
    const body = view.isClosed ? startAnew : invitation(view.room);
    return {
      title: wording.title(view),
      content: html("div", { class: "narrow", key: "waiting" }, intro, body),
    };
  };
}
