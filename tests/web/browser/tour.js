// Leads one visitor through every screen, in any language, and checks that the words fit.

import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually } from "../eventually.js";
import { guest, newPlayer, ratedGame } from "../players.js";
import { DESKTOP } from "./visitor.js";

/** Not in Latin letters, so that they are not taken for English. */
const [ADA, BEN] = ["Ада", "Вениамин"];

/** Calls `look` with the name of each screen, once it is there. */
export async function tour(server, visitor, look) {
  const { page } = visitor;
  const click = (selector) => page.locator(selector).first().click();
  const at = async (screen, selector) => {
    await page.locator(selector).first().waitFor();
    await look(screen);
  };
  const open = async (path, screen, selector) => {
    await visitor.open(new URL(path, `${server.url}/`).href);
    await at(screen, selector);
  };

  const ben = await newPlayer(server, BEN);
  const rules = { clock: { initial: "600s", increment: "5s" } };
  await open((await ben.createInvite({ rules })).url, "join", ".cast");
  const ada = await newPlayer(server, ADA);
  await ratedGame(ada, ben);
  await visitor.storePlayer(await ada.getMe());
  const { id, url } = await ada.createInvite({ rules });
  await open(url, "waiting", ".invitation");
  const room = async () => (await ben.getRoom(id)).room;
  await ben.acceptInvite(id);
  await at("table", ".status-detail");
  await ben.offerDraw(await ben.makeMove(await ada.makeMove(await room(), 4), 0));
  await at("draw-offer", ".status-detail.offer");
  await open("./", "home", ".running-game");
  await open("#/games", "games", ".row");
  await visitor.open(url);
  await click(".actions > :last-child");
  await at("confirm", "dialog");
  await ben.offerRematch(await ben.resign(await room()));
  await page.locator("dialog").waitFor({ state: "detached" });
  await eventually(() => page.locator(".actions > .primary + *").count(), 1);
  await at("rematch", ".history");
  await click(".actions > :first-child");
  await at("review", ".comment p, .verdict:not(:has(+ button))");
  await ben.closeRoom(id);
  await open(`r/${id}/`, "closed", ".ending");

  await open((await ada.listRooms()).find(({ rated }) => rated).url, "rated", ".ratings dd");
  const series = await ben.acceptInvite((await ada.createInvite({ series: { wins: 2 } })).id);
  await ben.offerRematch(await ben.resign(series));
  await open(series.url, "series", ".status-detail:not(:empty)");
  await ben.makeMove(await ada.offerRematch(series), 4).then((it) => ada.makeMove(it, 0));
  await at("series-game", ".actions > :nth-child(3)");
  const big = { width: 15, height: 15, lineLength: 5 };
  await visitor.open((await ada.startSharedGame({ xName: ADA, oName: BEN, rules: big })).url);
  await click(".actions > :first-child");
  await at("hint", ".suggested");
  await visitor.square(0).tap();
  await at("aiming", ".aim-pad");

  await open("#/computer/granny-quelonia", "computer", ".cast");
  await open("#/shared", "shared", ".two-seats");
  await visitor.open(`${server.url}/#/invite`);
  await click(".game-choice summary");
  await click("[name=game]:not(:has(+ .game-summary))");
  await click(".series-choice summary");
  await click(".clock-choice summary");
  await at("invite", ".sizes");
  await open("#/stranger", "stranger", ".alias");
  await click(".seat-form > .primary");
  await at("search", ".elapsed");
  await open("#/leaderboard", "leaderboard", "tbody");
  await open("#/rules", "rules", ".lesson");
  await open("#/players", "players", ".known-players");
  await visitor.open(`${server.url}/#/player`);
  await page.locator(".record").waitFor();
  await click(".player-cards > :nth-child(3) button");
  await at("player", ".device-code");
  await open((await ben.createDeviceCode()).url, "device-link", ".confirmation");
  await open("r/nothing", "no-room", ".message");
  await open((await (await guest(server)).invite({ name: BEN })).url, "join-again", ".cast");
}

/** Runs in the page: what sticks out, is cut off, or has a word broken over two lines. */
function misfits() {
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  const texts = document.createTreeWalker(
    document.querySelector("dialog") ?? document.getElementById("app"),
    NodeFilter.SHOW_TEXT,
  );
  for (let text; (text = texts.nextNode());) {
    const parent = text.parentElement;
    if (
      parent.closest(".visually-hidden, option, code, .name, .jumps") ||
      !parent.checkVisibility()
    )
      continue;
    const box = parent.closest("button, .button, .status, .seat, .draws, label, .card, body");
    const bounds = box.getBoundingClientRect();
    for (const word of text.data.matchAll(/[\p{L}\p{M}]+/gu)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const lines = [...range.getClientRects()];
      const sticksOut = ({ left, right, top, bottom }) =>
        left < bounds.left - 1 ||
        right > bounds.right + 1 ||
        (box.matches(".status, button") && (top < bounds.top - 3 || bottom > bounds.bottom + 3));
      if (new Set(lines.map(({ top }) => Math.round(top / 8))).size > 1 && !parent.closest(".hero"))
        faults.push(`${word} is broken`);
      else if (lines.some(sticksOut)) faults.push(`${word} leaves its box`);
    }
  }
  for (const button of document.querySelectorAll(".controls .buttons > *")) {
    if (button.getBoundingClientRect().bottom > innerHeight && !window.mayScroll)
      faults.push(`${button.textContent} is out of view`);
  }
  return faults;
}

/** A `look` for {@link tour}, which gathers faults until `check` is called. */
export function fitting({ page }, name) {
  const faults = [];
  return {
    async look(screen) {
      faults.push(...(await page.evaluate(misfits)).map((fault) => `${screen}: ${fault}`));
      const folder = process.env.NOUGHTS_SCREENSHOTS;
      if (!folder) return;
      const [size, fullPage] = [page.viewportSize(), await page.locator("dialog").isHidden()];
      await page.screenshot({ path: join(folder, `${name}-${screen}-phone.png`), fullPage });
      await page.setViewportSize(DESKTOP);
      await page.screenshot({ path: join(folder, `${name}-${screen}-desktop.png`) });
      await page.setViewportSize(size);
    },
    check: () => assert.deepEqual(faults, []),
  };
}
