// The app in each language, and with an operator's own words and looks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { guest } from "../players.js";
import { ownFiles, Server } from "../server.js";
import { inspect } from "./inspect.js";
import { fitting, tour } from "./tour.js";
import { TINY_PHONE, Visitor } from "./visitor.js";

const arrive = (test, options) =>
  Visitor.arrive(test, { viewport: TINY_PHONE, hasTouch: true, ...options });

for (const locale of ["pt-BR", "es-MX"]) {
  test(`every screen fits the smallest phone in ${locale}`, async (t) => {
    const visitor = await arrive(t, { locale });
    const { look, check } = fitting(visitor, locale);
    await tour(await Server.start(t), visitor, look);
    assert.ok(locale.startsWith(await visitor.page.getAttribute("html", "lang")));
    check();
  });
}

/** Turns every Latin letter into a Cyrillic one, and adds a fifth to the length of a text. */
function pseudo(pattern) {
  if (typeof pattern !== "string") {
    return pattern.map((part) =>
      typeof part === "string" ? pseudo(part) : [part[0], part[1] && mapValues(part[1], pseudo)],
    );
  }
  const letters = pattern.replaceAll(
    /[a-z]/gi,
    (letter) => "абсдеђгніјкльпорчгѕтцѵехуз"[parseInt(letter, 36) - 10],
  );
  return letters + " ээээ".repeat(pattern.length / 25);
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** Runs in the page. */
function latinWords() {
  const app = document.getElementById("app").cloneNode(true);
  // The coach's words come from the server.
  app.querySelectorAll("[translate=no], option, .advice, .comment p").forEach((it) => it.remove());
  const labels = [...app.querySelectorAll("*")].flatMap((it) => [it.ariaLabel, it.alt, it.title]);
  app.querySelectorAll("*").forEach((it) => it.append(" "));
  return [app.textContent, document.title, ...labels].join(" ").match(/[a-z]{2,}/gi) ?? [];
}

test("a pseudo-language leaves no English on any screen, and its longer words fit", async (t) => {
  const visitor = await arrive(t);
  await visitor.page.route("**/words/en.json", async (route) =>
    route.fulfill({ json: mapValues(await (await route.fetch()).json(), pseudo) }),
  );
  const { look, check } = fitting(visitor, "pseudo");
  const english = new Set();
  await tour(await Server.start(t), visitor, async (screen) => {
    await look(screen);
    // An alias is a name, as are the site's and the opponent's.
    const text = (await visitor.page.evaluate(latinWords)).filter(
      (word) =>
        !/^[A-Z][a-z]+$/.test(word) || !["rated", "games", "home", "computer"].includes(screen),
    );
    for (const word of text) if (word !== "Noughts") english.add(`${screen}: ${word}`);
  });
  assert.deepEqual([...english], []);
  check();
});

test("the player's choice of language beats the browser's, at once and in every tab", async (t) => {
  const server = await Server.start(t);
  const visitor = await arrive(t, { locale: "pt-PT" });
  await visitor.openSharedGame(server, {}, [0, 1, 2, 4, 3, 5, 7, 6]);
  const other = await visitor.newTab();
  await other.open(server.url);
  await other.sees(/jogo da velha/i);
  await visitor.press("Dica");
  await visitor.sees("canto", ".advice");
  await visitor.play(8);
  await visitor.seesStatus("Deu velha!");

  await visitor.page.getByLabel("Idioma").selectOption("Español");
  await visitor.seesStatus("¡Empate!");
  await other.sees(/tres en raya/i);
  await visitor.open(`${server.url}/#/invite`);
  await visitor.page.locator("[name=name]").fill("x".repeat(25));
  await visitor.page.keyboard.press("Enter");
  await visitor.sees(/nombre.* 24 /, ".problem");
  assert.equal(await visitor.page.getAttribute("html", "lang"), "es");
});

test("an operator's name, logo, color and words are on the page", async (t) => {
  const folder = ownFiles(t, {
    "roster.toml": '[site]\nname = "Clube <b>da Velha"\nlogo = "logo.svg"\naccent = "#1d3fa0"',
    "logo.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>',
    "ar.ftl": "language-name = العربية\njoin-action = انضم",
  });
  const server = await Server.start(t, "--roster", `${folder}/roster.toml`, "--locales", folder);
  const visitor = await arrive(t, { locale: "ar-EG" });
  await visitor.open((await (await guest(server)).invite()).url);
  await visitor.seesTitle("Ada invites you to play · Clube <b>da Velha");
  await visitor.sees("Clube <b>da Velha", ".wordmark");
  assert.equal(await visitor.page.getAttribute("html", "dir"), "rtl");
  await eventually(
    () => visitor.page.locator(".wordmark [src$='/logo']").evaluate((it) => it.naturalWidth > 0),
    true,
  );
  const colors = await visitor
    .button("انضم")
    .evaluate((it) => ["backgroundColor", "color"].map((name) => getComputedStyle(it)[name]));
  assert.deepEqual(colors, ["rgb(29, 63, 160)", "rgb(255, 255, 255)"]);
  await inspect(visitor, "own-site");
});

test("big text and a name with 120 accents stay in their boxes", async (t) => {
  const server = await Server.start(t);
  const host = await guest(server);
  const { url } = await host.invite({ name: `Z${"\u0351".repeat(120)}` });
  const visitor = await arrive(t);
  await visitor.context.addInitScript(() => {
    window.mayScroll = true;
    addEventListener("DOMContentLoaded", () => (document.documentElement.style.fontSize = "130%"));
  });
  const { look, check } = fitting(visitor, "big-text");
  await visitor.open(url);
  await visitor.sees("invites you");
  await look("join");
  await visitor.takeSeat("Join game", "Brave Otter");
  await visitor.sees("0 Cat’s games", ".draws");
  await look("table");
  const name = visitor.page.locator(".seat.x .name");
  assert.equal(await name.evaluate((it) => getComputedStyle(it).overflowY), "clip");
  assert.ok((await name.boundingBox()).height < 30);
  check();
});
