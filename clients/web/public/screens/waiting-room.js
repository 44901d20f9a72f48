// A room that nobody has joined: the link to send, or the news that it has closed.

import { fill, heading, html, setText } from "../app/dom.js";
import * as wording from "../app/wording.js";
import { seatPortrait } from "../parts/art.js";
import { commandButtons } from "../parts/commands.js";
import { carryDisclosure } from "../parts/device-code.js";
import { gameSummary } from "../parts/game-summary.js";
import { pushOffer } from "../parts/push-panel.js";
import { sharePanel } from "../parts/share.js";

/** @param {import("./room.js").RoomContext} context */
export function waitingRoom({ view, link, onRoom, signal }) {
  const title = heading();
  const status = html("p", { class: "status-line" });
  const push = pushOffer(() => title.focus(), signal);
  const body = html(
    "div",
    { class: "card invitation" },
    gameSummary(view.room.rules),
    sharePanel(link, push),
    html(
      "p",
      { class: "hint" },
      "The first to accept plays you; anyone else can watch. You need not wait here: the room is under Games.",
      view.room.rules.clock && " No clock runs until you have both moved.",
    ),
  );
  const commands = commandButtons({ onRoom, onFocusLost: () => title.focus() }, signal);
  const faces = html("span", { class: "pair" }, seatPortrait(view.room.x), seatPortrait());
  const intro = html("div", { class: "intro" }, faces, html("div", {}, title, status));
  const carry = carryDisclosure(link, signal);
  const element = html("div", { class: "narrow" }, intro, body, commands.element, carry);

  /** @param {import("../app/view.js").View} view */
  function update(view) {
    setText(title, view.isClosed ? "This invite has ended" : "Send this link");
    setText(status, wording.status(view));
    commands.update(view);
    carry.hidden = view.isClosed || !view.isSeated;
    if (view.isClosed && body.matches(".card")) {
      body.className = "buttons";
      fill(body, html("a", { class: "button primary", href: "./" }, "Start a new game"));
    }
  }

  return { element, update };
}
