// What a friend sees on opening an invite. Looking makes no player and takes no spectator's place.

import { seatPortrait } from "../parts/art.js";
import { codeForm } from "../parts/code-form.js";
import { gameSummary, roomTerms } from "../parts/game-summary.js";
import { seatFields } from "../parts/seat-fields.js";
import { SeatForm } from "../parts/seat-form.js";
import { roomPath } from "../state/address.js";
import { allowsSpectators } from "../state/boot.js";
import { client, onPlayerChange, playerId } from "../state/player.js";
import { navigate, refresh } from "../state/router.js";
import { leadBackToGame } from "../state/running-games.js";
import { disclosure } from "../ui/elements.js";
import { reasonOf } from "../ui/failures.js";
import { warn } from "../ui/messages.js";
import { pause } from "../ui/time.js";
import { isolated, t } from "../ui/words.js";
import { formPage } from "./form-screen.js";

/** @import { Room } from "../../public/client/noughts.js" */

const POLL_INTERVAL = 3_000;

/** @type {(room: Room, signal: AbortSignal) => import("../state/router.js").Screen} */
export function joinScreen(room, signal) {
  const form = new SeatForm("join", join, signal);
  const seat = seatFields(form, { whoSees: "form-seen-by-link", taken: () => room.x.characterId });
  const bringPlayer = codeForm(signal);
  onPlayerChange(() => playerId() === room.x.playerId && refresh(), signal);
  leaveWhenTaken();

  async function join() {
    if (room.rules.clock && leadBackToGame()) return;
    try {
      const joined = await client.acceptInvite(room.id, seat.take());
      form.forget();
      enter(joined);
    } catch (error) {
      if (!["ROOM_FULL", "ROOM_CLOSED"].includes(reasonOf(error))) throw error;
      enter((await client.getRoom(room.id, { signal })).room);
    }
  }

  async function leaveWhenTaken() {
    while (!signal.aborted) {
      await pause(POLL_INTERVAL, signal);
      if (document.hidden) continue;
      // A failure here can wait: joining would meet it too, and say so.
      const latest = await client.getRoom(room.id, { signal }).catch((error) => {
        // A private room is not found once its seat has gone to someone else.
        if (reasonOf(error) === "ROOM_NOT_FOUND") refresh();
      });
      if (latest && latest.room.status !== "ROOM_STATUS_WAITING") enter(latest.room);
    }
  }

  /** @param {Room} latest */
  function enter(latest) {
    if (signal.aborted) return;
    const wentToAnother = latest.o && latest.o.playerId !== playerId();
    // Where nobody can watch, the next screen says that the room is full.
    if (wentToAnother && allowsSpectators) warn("warning-seat-taken", { untilNavigation: true });
    navigate(roomPath(room.id), { replace: true, room: latest });
  }

  return () =>
    formPage(
      {
        title: t("join", { name: isolated(room.x.name) }),
        text: t("join-detail"),
        picture: seatPortrait(room.x),
      },
      form.view(
        [{ view: () => gameSummary(room.rules) }, { view: () => roomTerms(room) }, seat],
        t("join-action"),
      ),
      disclosure(t("join-own-invite"), bringPlayer(t("code-from-room"))),
    );
}
