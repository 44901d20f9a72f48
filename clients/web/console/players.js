// Finding a player, and all that can be done about them.

import { boxedName, field, heading, hint, option, switchOption } from "../app/ui/elements.js";
import { html } from "../app/ui/render.js";
import { Task } from "../app/ui/task.js";
import { facts, isolated, t } from "../app/ui/words.js";
import { actionList, suspensionEnd } from "./actions.js";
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
import { roomList } from "./rooms.js";
import { client, session } from "./session.js";

/** @import { ModeratedPlayer, RecoverPlayerResponse } from "../public/client/noughts.js" */
/** @import { Screen } from "./parts.js" */

/**
 * @typedef {(method: "RenamePlayer" | "SuspendPlayer" | "LiftSuspension" | "RevokeTokens", request?: object) => Promise<void>} Change
 */

const DAY = 24 * 60 * 60 * 1000;
/** With 0 it is for good. */
const SUSPENSION_DAYS = [1, 7, 30, 0];

const search = searchScreen("console-find-player", (text, signal) =>
  pagedList(
    async (pageToken) => {
      const page = await client.moderate("SearchPlayers", { text, pageToken }, { signal });
      return [page.players, page.nextPageToken];
    },
    row,
    signal,
  ),
);

/** @type {Screen} */
export function playersScreen(id, signal) {
  if (id) return playerScreen(id, signal);
  const results = search(id, signal);
  return () => [heading(t("console-players")), ...results()];
}

/** @param {ModeratedPlayer} found */
const row = ({ player, externalId, seenTime, suspension }) =>
  linkRow(
    `players/${player.id}`,
    html("b", {}, boxedName(player.name ?? player.alias)),
    html(
      "small",
      {},
      facts(player.name && player.alias, externalId && isolated(externalId), when(seenTime)),
    ),
    suspension && html("span", { class: "flag" }, suspensionEnd(suspension)),
  );

/** @type {Screen} */
function playerScreen(playerId, signal) {
  /** @type {ModeratedPlayer | undefined} */
  let found;
  const loading = new Task(async () => {
    found = (await client.moderate("GetPlayer", { playerId }, { signal })).player;
  }, signal);
  loading.run();
  const rooms = roomList(playerId, signal);
  let actions = actionList(playerId, signal);

  /** @type {Change} */
  async function change(method, request) {
    found = (await client.moderate(method, { playerId, ...request })).player;
    actions = actionList(playerId, signal);
  }

  const [renaming, suspending] = [renameForm(change, signal), suspendForm(change, signal)];
  const access = accessPanel(playerId, change, signal);
  return () => [
    heading(found ? boxedName(found.player.name ?? found.player.alias) : t("console-player")),
    found
      ? html(
          "div",
          { class: "console-columns" },
          card(t("console-player"), summary(found)),
          renaming(found),
          suspending(found),
          access(),
        )
      : pending(loading),
    card(t("console-rooms"), rooms()),
    card(t("console-actions"), actions()),
  ];
}

/** @param {ModeratedPlayer} found */
const summary = ({ player, externalId, createTime, seenTime }) =>
  factList(
    [t("console-name"), player.name && boxedName(player.name)],
    [t("console-alias"), player.alias],
    [t("console-external-id"), externalId && html("bdi", {}, externalId)],
    [t("console-made"), when(createTime)],
    [t("console-seen"), when(seenTime)],
    [t("console-id"), player.id],
  );

/** @type {(change: Change, signal: AbortSignal) => (found: ModeratedPlayer) => import("../app/ui/render.js").Description} */
function renameForm(change, signal) {
  let [name, lock] = ["", true];
  const rename = action(
    () => t("console-rename"),
    () => change("RenamePlayer", { name, lock }).then(() => (name = "")),
    signal,
  );
  return ({ player }) =>
    html(
      "form",
      { class: "card" },
      html("h2", {}, t("console-name")),
      player.nameLocked && hint(t("console-name-locked")),
      field(t("console-new-name"), {
        dir: "auto",
        autocomplete: "off",
        value: name,
        oninput: ({ target }) => (name = target.value),
      }),
      switchOption(t("console-lock"), t("console-lock-detail"), lock, (isOn) => (lock = isOn)),
      rename(),
    );
}

/** @type {typeof renameForm} */
function suspendForm(change, signal) {
  let [days, reason] = [1, ""];

  async function send() {
    // By the server's clock, since this computer's may be wrong.
    const { serverTime } = await client.getServerInfo({ token: "" });
    const endTime = days ? new Date(Date.parse(serverTime) + days * DAY).toISOString() : undefined;
    await change("SuspendPlayer", { endTime, reason });
    reason = "";
  }

  const suspend = action(() => t("console-suspend"), send, signal);
  const lift = action(
    () => t("console-lift"),
    () => change("LiftSuspension"),
    signal,
  );
  const length = (/** @type {number} */ count) =>
    option(
      { type: "radio", name: "days", checked: count === days, onchange: () => (days = count) },
      t("console-days", { count }),
    );

  return ({ suspension }) =>
    html(
      "form",
      { class: "card" },
      html("h2", {}, t("console-suspension")),
      suspension
        ? [
            html("p", { class: "flag" }, suspensionEnd(suspension)),
            html("p", { class: "reason", dir: "auto" }, suspension.reason),
            lift(),
          ]
        : [
            html("fieldset", { "aria-label": t("console-how-long") }, SUSPENSION_DAYS.map(length)),
            field(t("console-reason"), {
              dir: "auto",
              autocomplete: "off",
              value: reason,
              oninput: ({ target }) => (reason = target.value),
            }),
            hint(t("console-reason-detail")),
            suspend(),
          ],
    );
}

/** @type {(playerId: string, change: Change, signal: AbortSignal) => () => import("../app/ui/render.js").Description} */
function accessPanel(playerId, change, signal) {
  /** @type {RecoverPlayerResponse | undefined} */
  let recovery;
  const recover = action(
    () => t("console-recover"),
    async () => (recovery = await client.moderate("RecoverPlayer", { playerId })),
    signal,
  );
  const revoke = action(
    () => t("console-revoke"),
    () => change("RevokeTokens").then(() => (recovery = undefined)),
    signal,
    () => t("console-revoke-warning"),
  );
  const erase = action(
    () => t("console-delete"),
    () =>
      client.moderate("DeletePlayer", { playerId }).then(() => location.assign(address("players"))),
    signal,
    () => t("console-delete-warning"),
  );
  return () =>
    card(
      t("console-access"),
      session()?.isApiKey ? recover() : hint(t("console-recover-needs-key")),
      recovery && html("p", { class: "device-code", translate: "no" }, recovery.code),
      recovery && hint(t("console-recover-detail", { time: when(recovery.expireTime) })),
      revoke(),
      erase(),
    );
}
