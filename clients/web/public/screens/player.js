// The player themselves: their name, carrying them between devices, and their data.

import { publicBase } from "../app/address.js";
import { forgetDeleted } from "../app/devices.js";
import { html, setText } from "../app/dom.js";
import { client, notePlayer, onPlayerChange, playerId } from "../app/player.js";
import { navigate, refresh } from "../app/router.js";
import { action } from "../parts/action.js";
import { illustration } from "../parts/art.js";
import { carryPanel, codeForm, HOW_TO_GET_A_CODE } from "../parts/device-code.js";
import { askToConfirm } from "../parts/dialog.js";
import { formScreen } from "./form-screen.js";

/** @import { Player, PublicNames } from "../client/noughts.js" */

const FRIENDS_SEE_IT =
  "It is your name in games with friends and the computer, unless you type another there. Anyone who has such a game’s link sees it, and so does whoever uses this device.";

const DELETION = {
  question: "Delete your player for good?",
  detail:
    "This cannot be undone, and holds on all your devices. You lose the games under way, and your name and ratings are erased. Your opponents keep the games, without your name.",
  yes: "Delete for good",
  no: "Keep my player",
};

/** @param {AbortSignal} signal */
export async function playerScreen(signal) {
  const id = playerId();
  const [me, { publicUrl, publicNames }] = await Promise.all([
    id ? client.getMe({ signal }) : undefined,
    client.getServerInfo({ signal }),
  ]);
  const player = me?.player;
  // Otherwise a code or a deletion could be for another player than the one who is named.
  if (id !== playerId()) return playerScreen(signal);
  if (me) notePlayer(me.player, me.token);
  onPlayerChange(refresh, signal);

  const toGames = () => location.hash === "#/player" && navigate("./#/games");
  const sections = html(
    "div",
    { class: "player-cards" },
    me && section("Your name", ownNameForm(me, publicNames, signal)),
    player && section("Continue on another device", carryPanel(publicBase(publicUrl), signal)),
    section("Enter a code", codeForm(HOW_TO_GET_A_CODE, signal, toGames)),
    section("Share this device", sharingPanel()),
    player && section("Export your data", exportPanel(signal)),
    me && section("Delete your player", deletePanel(me, signal)),
  );
  const text = player
    ? "Your name, your devices and your data."
    : "Nobody is playing yet. Your first game makes a player.";
  return formScreen("Your player", text, sections, illustration("player"));
}

/** @type {(title: string, content: HTMLElement) => HTMLElement} */
const section = (title, content) =>
  html("section", { class: "card carry" }, html("h2", {}, title), content);

/** @type {(text: string, action: { button: HTMLElement, problem: HTMLElement }, outcome?: HTMLElement) => HTMLElement} */
const panel = (text, { button, problem }, outcome) =>
  html(
    "div",
    { class: "carry" },
    html("p", {}, text),
    problem,
    html("div", { class: "buttons" }, button),
    outcome,
  );

/**
 * @param {{ player: Player, token: string }} me
 * @param {PublicNames} publicNames
 * @param {AbortSignal} signal
 */
function ownNameForm({ player, token }, publicNames, signal) {
  const field = html("input", { type: "text", dir: "auto", autocomplete: "off" });
  const outcome = html("p", { class: "outcome", role: "status" });
  const save = action("Save name", () => rename(field.value.trim()), signal, "primary");
  const clear = action("Clear name", () => rename(""), signal);

  /** @param {string} name Empty for none. */
  async function rename(name) {
    for (const line of [outcome, save.problem, clear.problem]) setText(line);
    const options = { token };
    const renamed = await (name ? client.rename(name, options) : client.clearName(options));
    notePlayer(renamed);
    show(renamed);
    setText(outcome, `${name ? "Saved" : "Cleared"}. Earlier games keep the name that they had.`);
  }

  /** @param {Player} player */
  function show({ name = "" }) {
    field.value = name;
    if (!name && document.activeElement === clear.button) save.button.focus();
    clear.button.hidden = !name;
  }

  const alias = html("b", {}, player.alias);
  const strangers =
    publicNames === "PUBLIC_NAMES_TYPED"
      ? [
          html("strong", {}, "Strangers see this name too, "),
          "in quick matches and on the leaderboard. With no name, the leaderboard shows you as ",
        ]
      : ["Strangers never see this name. In quick matches and on the leaderboard you are "];
  show(player);
  return html(
    "form",
    { class: "carry" },
    html("p", {}, FRIENDS_SEE_IT),
    html("p", { class: "note alias" }, ...strangers, alias, "."),
    html("label", { class: "field" }, "Your own name", field),
    save.problem,
    clear.problem,
    html("div", { class: "buttons" }, save.button, clear.button),
    outcome,
  );
}

const sharingPanel = () =>
  html(
    "div",
    { class: "carry" },
    html("p", {}, "Several people can play on one device, each with their own games."),
    html("a", { class: "button", href: "./#/players" }, "Switch, add or forget a player"),
  );

/** @param {AbortSignal} signal */
function exportPanel(signal) {
  const outcome = html("p", { class: "outcome", role: "status" });

  async function download() {
    setText(outcome, "Gathering your data…");
    const data = await client.exportMyData({ signal }).finally(() => setText(outcome));
    const file = new Blob([JSON.stringify(data, null, 2), "\n"], { type: "application/json" });
    const href = URL.createObjectURL(file);
    signal.addEventListener("abort", () => URL.revokeObjectURL(href));
    const name = `noughts-${new Date().toISOString().slice(0, 10)}.json`;
    html("a", { href, download: name }).click();
    setText(outcome, `Look for ${name} among your downloads.`);
  }

  const text =
    "One JSON file has all that the server stores about you: profile, ratings, rooms and games.";
  return panel(text, action("Download my data", download, signal), outcome);
}

/** @type {(me: { player: Player, token: string }, signal: AbortSignal) => HTMLElement} */
function deletePanel({ player, token }, signal) {
  async function erase() {
    if (!(await askToConfirm(DELETION, signal))) return;
    await client.deleteMe({ token });
    if (!signal.aborted) navigate("./");
    forgetDeleted(player.id);
  }

  const text = "This ends your games and erases your name and ratings, on every device.";
  return panel(text, action("Delete my player", erase, signal, "danger"));
}
