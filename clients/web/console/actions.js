// Who did what, when, and to whom.

import { letter } from "../app/game/view.js";
import { heading } from "../app/ui/elements.js";
import { html } from "../app/ui/render.js";
import { facts, isolated, sentences, t } from "../app/ui/words.js";
import { linkRow, pagedList, when } from "./parts.js";
import { client } from "./session.js";

/** @import { ModerationAction, Suspension } from "../public/client/noughts.js" */

/** @type {import("./parts.js").Screen} */
export function actionsScreen(_, signal) {
  const list = actionList("", signal);
  return () => [heading(t("console-actions")), list()];
}

/** @type {(playerId: string, signal: AbortSignal) => ReturnType<typeof pagedList>} An empty id lists them all. */
export const actionList = (playerId, signal) =>
  pagedList(
    async (pageToken) => {
      const page = await client.moderate("ListActions", { playerId, pageToken }, { signal });
      return [page.actions, page.nextPageToken];
    },
    row,
    signal,
  );

/** @param {Suspension} suspension */
export const suspensionEnd = ({ endTime }) =>
  endTime ? t("console-suspended-until", { time: when(endTime) }) : t("console-suspended-for-good");

/** @param {ModerationAction} action */
function row(action) {
  const {
    kind,
    actor,
    actionTime,
    playerId,
    playerName,
    newName,
    roomId = "",
    winner,
    reason,
  } = action;
  const values = {
    kind,
    name: isolated(playerName ?? t("console-unnamed")),
    newName: isolated(newName ?? t("console-unnamed")),
    room: roomId,
  };
  const detail = sentences(
    kind === "ACTION_KIND_SUSPEND_PLAYER" && suspensionEnd(action),
    kind === "ACTION_KIND_END_GAME" &&
      t("console-ruling", { mark: winner ? letter(winner) : "none" }),
    action.nameLocked && t("console-name-locked"),
  );
  return linkRow(
    playerId ? `players/${playerId}` : `rooms/${roomId}`,
    html("b", {}, t("console-action", values)),
    detail && html("span", {}, detail),
    reason && html("span", { class: "reason", dir: "auto" }, reason),
    html("small", {}, facts(t("console-by", { actor: isolated(actor) }), when(actionTime))),
  );
}
