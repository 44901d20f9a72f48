// The app with an operator's own opponents and characters.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Server } from "../server.js";
import { inspect } from "./inspect.js";
import { Visitor } from "./visitor.js";

const MARKUP = "<b>Robo</b> & Co";
const LONG_NAME = "Wolfeschlegelsteinhausen";
const FACE = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><path d="M0 0h8v8H0z" fill="#68c"/><path d="M2 2h1v1H2zM5 2h1v1H5zM2 5h4v1H2z"/></svg>`;

const roster = (url) => `
[[opponents]]
id = "granny-quelonia"
name = "Professor Shell"

[[opponents]]
id = "robo"
name = "${MARKUP}"
difficulty = "hard"
description = "${"Thinks long and hard about every move. ".repeat(6)}"
image = "face.svg"
url = "${url}"

[[opponents]]
id = "quiet"
name = "${LONG_NAME}"
difficulty = "easy"
image = "face.svg"
url = "${url}"

[[opponents]]
id = "sixth"
name = "Six"
difficulty = "medium"
description = "Brief."
image = "face.svg"
url = "${url}"

[[characters]]
id = "marlow"
hidden = true

[[characters]]
id = "wolf"
name = "${LONG_NAME}"
image = "face.svg"
`;

test("the app shows whoever is on the roster, and nobody else", async (t) => {
  // An opponent's server that hangs up, so that built-in moves are played for it.
  const broken = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(broken, "listening");
  t.after(() => broken.close());
  const server = Object.assign(new Server(), {
    flags: ["--roster", "roster.toml"],
    logLevel: "error",
  });
  t.after(() => server.dispose());
  writeFileSync(join(server.folder, "face.svg"), FACE);
  writeFileSync(
    join(server.folder, "roster.toml"),
    roster(`http://127.0.0.1:${broken.address().port}`),
  );
  await server.revive();

  const player = await Visitor.arrive(t);
  const portraits = new Set();
  player.page.on("request", (request) => portraits.add(request.url().match(/art\/(.+)\.svg/)?.[1]));
  await player.open(server.url);
  await player.sees("Professor Shell");
  assert.equal(await player.page.locator(".opponents a").count(), 6);
  await inspect(player, "roster-home");
  await player.follow("Rules");
  await player.sees("Other ways to play");
  assert.doesNotMatch(await player.text(), /Granny/);

  await player.page.goBack();
  await player.follow(MARKUP);
  await player.sees(`Play ${MARKUP}`, "h1");
  await player.page.getByRole("radio", { name: LONG_NAME }).check();
  await inspect(player, "roster-form");
  await player.press("Start game");
  await player.play(4);
  await player.seesBoard(/O/);
  await player.sees(MARKUP, ".seat.o");
  await player.sees(LONG_NAME, ".seat.x");
  await player.page.locator(".seat.o img[src$='art/robo.svg']").evaluate((image) => image.decode());
  assert.ok(portraits.has("wolf") && !portraits.has("marlow"));
});
