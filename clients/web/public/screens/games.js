// All of the player's rooms.

import { disclosure, heading, html, setText } from "../app/dom.js";
import { explain } from "../app/failures.js";
import { onInbox } from "../app/inbox.js";
import { client, onPlayerChange, playerId } from "../app/player.js";
import { refresh } from "../app/router.js";
import { illustration } from "../parts/art.js";
import { pushSetting } from "../parts/push-panel.js";
import { roomList } from "../parts/room-list.js";

/** @param {AbortSignal} signal */
export function gamesScreen(signal) {
  const open = roomList();
  const none = html(
    "div",
    { class: "card message", hidden: true },
    illustration("puzzled"),
    html("p", {}, "You have no games under way."),
    html("a", { class: "button primary", href: "./" }, "Start a game"),
  );
  const closed = closedRooms(signal);
  onInbox((rooms) => {
    open.update(rooms);
    none.hidden = rooms.length > 0;
    closed.hidden = !playerId();
  }, signal);
  onPlayerChange(refresh, signal);
  const content = html(
    "div",
    { class: "narrow" },
    html(
      "div",
      { class: "section-title" },
      heading("Your games"),
      html("a", { href: "./#/player" }, "Your player"),
    ),
    open.element,
    none,
    closed,
    playerId() && pushSetting(signal),
  );
  return { title: "Your games", content };
}

/**
 * They pile up for ever, so they are fetched only on request.
 * @param {AbortSignal} signal
 */
function closedRooms(signal) {
  const list = roomList();
  const note = html("p", { class: "hint", role: "status" });

  async function load() {
    setText(note, "Loading…");
    try {
      const rooms = await client.listRooms({ includeClosed: true, signal });
      const closed = rooms.filter((room) => room.status === "ROOM_STATUS_CLOSED");
      list.update(closed);
      setText(note, closed.length === 0 ? "None of your rooms has closed." : "");
    } catch (error) {
      if (!signal.aborted) setText(note, explain(error));
    }
  }

  const details = disclosure("Closed rooms", note, list.element);
  details.hidden = true;
  details.addEventListener("toggle", () => details.open && load());
  return details;
}
