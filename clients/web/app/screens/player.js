// The player themselves: their name, carrying them between devices, and their data.

import { illustration } from "../parts/art.js";
import { carryPanel } from "../parts/carry-panel.js";
import { codeForm } from "../parts/code-form.js";
import { recordPanel } from "../parts/record.js";
import { lockedNameNote } from "../parts/seat-fields.js";
import { PUBLIC_BASE } from "../state/address.js";
import { hasFeature, usesAliases } from "../state/boot.js";
import { forgetDeleted } from "../state/devices.js";
import { knownPlayer } from "../state/known-players.js";
import { client, currentPlayer, notePlayer, onPlayerChange, playerId } from "../state/player.js";
import { renewPush } from "../state/push.js";
import { navigate, refresh } from "../state/router.js";
import { mayBeErased } from "../state/storage.js";
import { askToConfirm } from "../ui/dialog.js";
import { buttons, field } from "../ui/elements.js";
import { toast } from "../ui/messages.js";
import { html, redraw } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { rich, t } from "../ui/words.js";
import { formPage } from "./form-screen.js";

/** @import { Player } from "../../public/client/noughts.js" */
/** @import { Child, Description } from "../ui/render.js" */

/** @typedef {(me: { player: Player }, signal: AbortSignal) => () => Description} Panel */

/** @type {(signal: AbortSignal) => Promise<import("../state/router.js").Screen>} */
export async function playerScreen(signal) {
  const id = playerId();
  const me = id ? await client.getMe({ signal }) : undefined;
  // Otherwise a code or a deletion could be for another player than the one who is named.
  if (id !== playerId()) return playerScreen(signal);
  if (me) notePlayer(me.player, me.token);
  onPlayerChange(refresh, signal);

  const enterCode = codeForm(signal, () => location.hash === "#/player" && navigate("./#/games"));
  const own = me && {
    name: nameForm(me, signal),
    record: recordPanel(signal),
    signOut: signOutPanel(me, signal),
    carry: carryPanel(PUBLIC_BASE, signal),
    export: exportPanel(me, signal),
    delete: deletePanel(me, signal),
  };
  return () =>
    formPage(
      {
        title: t("player"),
        text: t(me ? "player-detail" : hasFeature("guests") ? "player-nobody" : "player-needed"),
        picture: illustration("player"),
      },
      html(
        "div",
        { class: "player-cards" },
        own &&
          section(t("player-name"), currentPlayer()?.nameLocked ? lockedNameNote() : own.name()),
        own && section(t("record"), ...own.record()),
        own &&
          section(
            t("carry"),
            mayBeErased && html("p", { class: "note" }, t("storage-how-to-keep")),
            own.carry(),
          ),
        section(t("player-enter-code"), enterCode(t("code-from-player"))),
        section(
          t("player-share-device"),
          html("p", {}, t("player-share-device-detail")),
          html("a", { class: "button", href: "./#/players" }, t("player-share-device-action")),
        ),
        own && section(t("player-sign-out"), own.signOut()),
        own && section(t("player-export"), own.export()),
        own && section(t("player-delete"), own.delete()),
      ),
    );
}

/** @type {(title: string, ...content: Child[]) => Description} */
const section = (title, ...content) =>
  html("section", { class: "card carry" }, html("h2", {}, title), content);

/** @param {Player} player The one whom the screen names, whoever is playing by now. */
const as = ({ id }) => ({ token: knownPlayer(id)?.token ?? "" });

/** @param {Child} words */
const outcomeLine = (words) => html("p", { class: "outcome", role: "status" }, words);

/** @type {Panel} */
function nameForm({ player }, signal) {
  /** @type {string | undefined} Until something is typed, the field follows the player's name. */
  let typed;
  /** @type {string | undefined} The id of a message. */
  let outcome;
  const shown = () => typed ?? currentPlayer()?.name ?? "";
  const save = new Task(() => rename(shown().trim()), signal);
  const clear = new Task(() => rename(""), signal);

  /** @param {string} name Empty for none. */
  async function rename(name) {
    [outcome, save.problem, clear.problem] = [undefined, "", ""];
    notePlayer(await (name ? client.rename(name, as(player)) : client.clearName(as(player))));
    [typed, outcome] = [undefined, name ? "player-name-saved" : "player-name-cleared"];
  }

  function whoSees() {
    const alias = html("b", { translate: "no" }, player.alias);
    if (usesAliases) return rich("player-name-private", { alias });
    return [
      html("strong", {}, t("player-name-public")),
      " ",
      ...rich("player-name-public-detail", { alias }),
    ];
  }

  return () =>
    html(
      "form",
      { class: "carry" },
      html("p", {}, t("player-name-detail")),
      html("p", { class: "note alias" }, whoSees()),
      field(t("player-name-field"), {
        dir: "auto",
        autocomplete: "off",
        value: shown(),
        oninput: ({ target }) => ([typed, outcome, save.problem] = [target.value, undefined, ""]),
      }),
      save.problemLine(),
      clear.problemLine(),
      buttons(
        save.button(t("player-name-save"), { class: "primary", "data-spare-focus": "last" }),
        currentPlayer()?.name && clear.button(t("player-name-clear")),
      ),
      outcomeLine(outcome && t(outcome)),
    );
}

/** @type {Panel} */
function signOutPanel({ player }, signal) {
  const signOut = new Task(async () => {
    notePlayer(player, await client.signOutEverywhere(as(player)));
    renewPush();
    toast(t("player-sign-out-done"), { isCalm: true });
  }, signal);
  const question = () => ({
    question: t("confirm-sign-out"),
    detail: t("confirm-sign-out-detail"),
    yes: t("player-sign-out-action"),
    no: t("confirm-go-back"),
  });
  const onclick = () => askToConfirm(question, signOut.run, signal);

  return () =>
    html(
      "div",
      { class: "carry" },
      html("p", {}, t("player-sign-out-detail")),
      signOut.problemLine(),
      buttons(signOut.button(t("player-sign-out-action"), { onclick })),
    );
}

/** @type {Panel} */
function exportPanel(_, signal) {
  let file = "";
  const download = new Task(async () => {
    file = "";
    const data = await client.exportMyData({ signal });
    const content = new Blob([JSON.stringify(data, null, 2), "\n"], { type: "application/json" });
    const href = URL.createObjectURL(content);
    signal.addEventListener("abort", () => URL.revokeObjectURL(href));
    file = `noughts-${new Date().toISOString().slice(0, 10)}.json`;
    Object.assign(document.createElement("a"), { href, download: file }).click();
  }, signal);

  return () =>
    html(
      "div",
      { class: "carry" },
      html("p", {}, t("player-export-detail")),
      download.problemLine(),
      buttons(download.button(t("player-export-action"))),
      outcomeLine(
        download.isBusy ? t("player-export-working") : file && t("player-export-done", { file }),
      ),
    );
}

/** @type {Panel} */
function deletePanel({ player }, signal) {
  const erase = new Task(async () => {
    await client.deleteMe(as(player));
    // A stream may have told of the deletion first, and the screen been drawn anew.
    if (location.hash === "#/player") navigate("./");
    forgetDeleted(player.id);
    redraw();
  }, signal);
  const question = () => ({
    question: t("confirm-delete"),
    detail: t("confirm-delete-detail"),
    yes: t("confirm-delete-yes"),
    no: t("confirm-delete-no"),
  });
  const onclick = () => askToConfirm(question, erase.run, signal);

  return () =>
    html(
      "div",
      { class: "carry" },
      html("p", {}, t("player-delete-detail")),
      erase.problemLine(),
      buttons(erase.button(t("player-delete-action"), { class: "danger", onclick })),
    );
}
