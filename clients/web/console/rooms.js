// Finding a room, seeing what happened in it, and ending its game or closing it.

import { gameName } from "../app/game/variations.js";
import { letter, MARKS, View } from "../app/game/view.js";
import * as wording from "../app/game/wording.js";
import { thumbnail } from "../app/parts/drawings.js";
import { boxedName, heading } from "../app/ui/elements.js";
import { html } from "../app/ui/render.js";
import { Task } from "../app/ui/task.js";
import { facts, t } from "../app/ui/words.js";
import {
  action,
  address,
  card,
  factList,
  linkRow,
  pagedList,
  pending,
  searchScreen,
  when,
} from "./parts.js";
import { client } from "./session.js";

/** @import { InspectRoomResponse, Mark, Room, RoomEvent } from "../public/client/noughts.js" */
/** @import { Screen } from "./parts.js" */

/** @type {(text: string, signal: AbortSignal) => ReturnType<typeof pagedList>} */
export const roomList = (text, signal) =>
  pagedList(
    async (pageToken) => {
      const page = await client.moderate("SearchRooms", { text, pageToken }, { signal });
      return [page.rooms, page.nextPageToken];
    },
    row,
    signal,
  );

const search = searchScreen("console-find-room", roomList);

/** @type {Screen} */
export function roomsScreen(id, signal) {
  if (id) return roomScreen(id, signal);
  const results = search(id, signal);
  return () => [heading(t("console-rooms")), ...results()];
}

/** @param {Room} room */
const kindOf = ({ rules, mode }) => facts(gameName(rules), t("room-mode", { mode }));

/** @param {Room} room */
function row(room) {
  const view = new View(room, undefined);
  return linkRow(
    `rooms/${room.id}`,
    html("b", {}, wording.title(view)),
    html("span", {}, wording.status(view)),
    html("small", {}, facts(kindOf(room), when(room.createTime))),
  );
}

/** @type {Screen} */
function roomScreen(roomId, signal) {
  /** @type {InspectRoomResponse | undefined} */
  let inspected;
  const read = async () =>
    (inspected = await client.moderate("InspectRoom", { roomId }, { signal }));
  const loading = new Task(read, signal);
  loading.run();

  const rulings = [...MARKS, undefined].map((winner) => {
    const label = () =>
      winner && inspected
        ? t("console-give-game", {
            name: wording.name(new View(inspected.room, undefined), winner),
          })
        : t("console-call-draw");
    const rule = () =>
      client.moderate("EndGame", { roomId, gameNumber: inspected?.room.game?.number, winner });
    return action(
      label,
      () => rule().finally(read),
      signal,
      () => t("console-end-game-warning"),
    );
  });
  const close = action(
    () => t("command-close-room"),
    async () => {
      const { deleted } = await client.moderate("ForceCloseRoom", { roomId });
      if (deleted) location.assign(address("rooms"));
      else await read();
    },
    signal,
    () => t("console-close-warning"),
  );

  return () => {
    // A damaged room cannot be read, but it can be closed.
    if (!inspected)
      return [heading(t("console-room")), pending(loading), loading.problem && close()];
    const { room, events = [] } = inspected;
    const view = new View(room, undefined);
    return [
      heading(wording.title(view)),
      html(
        "div",
        { class: "console-columns" },
        card(
          t("console-room"),
          summary(view),
          room.game &&
            html("div", { class: "console-board" }, thumbnail(room.rules, room.game.board)),
        ),
        !view.isClosed &&
          card(t("console-step-in"), room.game?.turn && rulings.map((it) => it()), close()),
      ),
      card(
        t("console-events"),
        html("ul", { class: "console-list" }, events.toReversed().map(eventRow)),
      ),
    ];
  };
}

/** @param {View} view */
function summary(view) {
  /** @type {(mark: Mark) => [string, import("../app/ui/render.js").Child]} */
  function seat(mark) {
    const [{ playerId, deleted } = {}, name] = [
      view.seat(mark),
      boxedName(wording.seatName(view, mark)),
    ];
    return [
      letter(mark),
      playerId && !deleted ? html("a", { href: address(`players/${playerId}`) }, name) : name,
    ];
  }

  const { room } = view;
  return factList(
    ...MARKS.map(seat),
    [t("form-game"), facts(kindOf(room), room.private && t("form-private"))],
    [t("console-now"), wording.status(view)],
    [t("score"), wording.tallyLine(view)],
    [t("console-made"), when(room.createTime)],
    [t("console-id"), room.id],
  );
}

/** @param {RoomEvent} event */
function eventRow(event) {
  const [kind = "", details] = Object.entries(event).find(([, it]) => typeof it === "object") ?? [];
  const { mark } = /** @type {{ mark?: Mark }} */ (details ?? {});
  const values = { kind, mark: mark ? letter(mark) : "", number: event.gameNumber ?? 0 };
  return html("li", {}, html("small", {}, when(event.eventTime)), " ", t("console-event", values));
}
