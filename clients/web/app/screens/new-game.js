// The forms that make a room at once: against the computer, by invite, and on one device.

import { portrait } from "../parts/art.js";
import { clockFields } from "../parts/clock-fields.js";
import { inviteFields } from "../parts/invite-fields.js";
import { rulesFields } from "../parts/rules-fields.js";
import { seatFields } from "../parts/seat-fields.js";
import { SeatForm } from "../parts/seat-form.js";
import { roomPath } from "../state/address.js";
import { boot, describeOpponent } from "../state/boot.js";
import { SHARED_SEATS } from "../state/last-seats.js";
import { client } from "../state/player.js";
import { navigate } from "../state/router.js";
import { leadBackToGame } from "../state/running-games.js";
import { isolated, t } from "../ui/words.js";
import { formPage } from "./form-screen.js";
import { noSuchPage } from "./trouble.js";

/** @import { Room } from "../../public/client/noughts.js" */
/** @import { Screen } from "../state/router.js" */

/** @type {(name: string, makeRoom: (requestId: string) => Promise<Room> | undefined, signal: AbortSignal) => SeatForm} */
function roomForm(name, makeRoom, signal) {
  /** @param {string} requestId */
  async function takeSeat(requestId) {
    const room = await makeRoom(requestId);
    if (!room) return;
    form.forget();
    if (!signal.aborted) navigate(roomPath(room.id), { replace: true, room });
  }

  const form = new SeatForm(name, takeSeat, signal);
  return form;
}

/** @type {(idInAddress: string, signal: AbortSignal) => Screen} */
export function computerScreen(idInAddress, signal) {
  const opponent = boot.opponents.find(({ id }) => encodeURIComponent(id) === idInAddress);
  if (!opponent) return noSuchPage;
  /** @type {(requestId: string) => Promise<Room>} */
  const start = (requestId) =>
    client.startComputerGame({
      ...seat.take(),
      opponentId: opponent.id,
      rules: game.take(),
      requestId,
    });
  const form = roomForm("computer", start, signal);
  const [seat, game] = [seatFields(form), rulesFields(form)];
  return () =>
    formPage(
      {
        title: t("computer", { name: isolated(opponent.name) }),
        text: describeOpponent(opponent),
        picture: portrait(opponent.id),
      },
      form.view([seat, game], t("form-start")),
    );
}

/** @type {(signal: AbortSignal) => Screen} */
export function inviteScreen(signal) {
  /** @type {(requestId: string) => Promise<Room> | undefined} */
  function invite(requestId) {
    const rules = { ...game.take(), clock: clock.take() };
    if (rules.clock && leadBackToGame()) return undefined;
    return client.createInvite({ ...seat.take(), ...terms.take(), rules, requestId });
  }

  const form = roomForm("invite", invite, signal);
  const seat = seatFields(form, { whoSees: "form-seen-by-link" });
  const [game, terms, clock] = [rulesFields(form), inviteFields(form), clockFields(form)];
  return () =>
    formPage(
      { title: t("invite"), text: t("invite-detail") },
      form.view([seat, game, terms, clock], t("invite-action")),
    );
}

/** @type {(signal: AbortSignal) => Screen} */
export function sharedScreen(signal) {
  /** @type {(requestId: string) => Promise<Room>} */
  function start(requestId) {
    const { name: xName, characterId: xCharacterId } = x.take();
    const { name: oName, characterId: oCharacterId } = o.take();
    return client.startSharedGame({
      xName,
      xCharacterId,
      oName,
      oCharacterId,
      rules: game.take(),
      requestId,
    });
  }

  const form = roomForm("shared", start, signal);
  const x = seatFields(form, { key: SHARED_SEATS.x, mark: "X" });
  const o = seatFields(form, { key: SHARED_SEATS.o, mark: "O", taken: () => x.chosen()?.id });
  const game = rulesFields(form);
  return () =>
    formPage(
      { title: t("shared"), text: t("shared-detail"), look: "two-seats" },
      form.view([x, o, game], t("form-start")),
    );
}
