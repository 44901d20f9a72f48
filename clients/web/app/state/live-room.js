// The state of the room on screen, kept up to date.

import { newerRoom } from "../../public/client/noughts.js";
import { View } from "../game/view.js";
import * as wording from "../game/wording.js";
import { announce, toast, warn } from "../ui/messages.js";
import { redraw } from "../ui/render.js";
import { noteShown } from "./attention.js";
import { forgetDeleted } from "./devices.js";
import { followRoom } from "./follow-room.js";
import { onPlayerChange, playerId } from "./player.js";
import { closeNoticeOf } from "./push.js";
import { refresh } from "./router.js";
import { noteOnScreen } from "./running-games.js";

/** @import { Presence, Room, RoomEvent } from "../../public/client/noughts.js" */

export class LiveRoom {
  /** @type {Presence | undefined} */
  presence;
  /** @type {unknown} Why the room cannot be followed just now, if it cannot. */
  refusal;
  /** @type {((before: Room) => void)[]} */
  #listeners = [];

  /**
   * @param {Room} room
   * @param {AbortSignal} signal
   */
  constructor(room, signal) {
    this.view = new View(room, playerId());
    this.signal = signal;

    let wasPlayer = Boolean(playerId());
    onPlayerChange(() => {
      // A spectator who became a guest to ask the coach sees the same room, and keeps the review open.
      if (wasPlayer || new View(this.view.room, playerId()).isSeated) refresh();
      wasPlayer = true;
    }, signal);
    document.addEventListener("visibilitychange", () => this.#noteShown(), { signal });
    this.#noteShown();
    // Loading the room may have given an outage's time back, so its last event is reported.
    this.#onEvents([room.lastEvent]);
    if (!this.view.isClosed) this.#follow();
  }

  /** @param {(before: Room) => void} listener Told now, and of each new room or presence. */
  onChange(listener) {
    this.#listeners.push(listener);
    listener(this.view.room);
  }

  /** @param {Room} arrived Any copy of the room, such as a call's reply. An old one is ignored. */
  receive(arrived) {
    const before = this.view.room;
    if (this.signal.aborted || newerRoom(before, arrived) === before) return;
    this.view = new View(arrived, playerId());
    this.#tell(before);
    announce(wording.changes(this.view, before));
    forgetDeletedPlayers(arrived);
  }

  #follow() {
    const listeners = {
      onRoom: (/** @type {Room} */ room) => this.receive(room),
      onEvents: (/** @type {RoomEvent[]} */ events) => this.#onEvents(events),
      onPresence: (/** @type {Presence | undefined} */ presence) => {
        [this.presence, this.refusal] = [presence, undefined];
        this.#tell(this.view.room);
      },
      onRefusal: (/** @type {unknown} */ error) => {
        this.refusal = error;
        redraw();
      },
      onWentBack() {
        warn("warning-went-back");
        refresh();
      },
    };
    followRoom(this.view.room, listeners, this.signal);
  }

  /** @param {Room} before */
  #tell(before) {
    if (this.signal.aborted) return;
    for (const listener of this.#listeners) listener(before);
    this.#noteShown();
  }

  #noteShown() {
    noteShown(this.view);
    noteOnScreen(this.view.room, this.signal);
    closeNoticeOf(this.view.room.id);
    redraw();
  }

  /** @param {RoomEvent[]} events */
  #onEvents(events) {
    const news = wording.timeGivenBack(this.view, events);
    if (news) toast(news, { isCalm: true });
  }
}

/**
 * A refused token may be the server's fault. Only a seat says for sure that its player is deleted.
 * @param {Room} room
 */
export function forgetDeletedPlayers({ x, o }) {
  for (const seat of [x, o]) if (seat?.deleted && seat.playerId) forgetDeleted(seat.playerId);
}
