// What the gateway serves to a plain GET.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ownFiles, ROOT, Server } from "./server.js";

async function invite(server, name) {
  const { token } = await server.call("PlayerService/CreateGuest");
  return (await server.call("MatchmakingService/CreateInvite", { name }, token)).room;
}

test("the probes answer", async (t) => {
  const server = await Server.start(t);
  for (const path of ["/healthz", "/readyz"]) {
    const response = await fetch(server.url + path);
    assert.deepEqual([response.status, await response.text()], [200, "ok\n"]);
  }
});

test("a room's page previews it, with the host's name as text, and is not indexed", async (t) => {
  const server = await Server.start(t, "--public-url", "https://example.com/games");
  const { id } = await invite(server, '"></title><b>$& Zoë');
  const title = "&quot;&gt;&lt;/title&gt;&lt;b&gt;$&amp; Zoë invites you to tic-tac-toe";
  const spaced = `${id.slice(0, 6)}%20${id.slice(6).toLowerCase()}`;
  for (const path of [`/r/${id}`, `/r/${id}/?from=chat`, `/r/${spaced}`]) {
    const response = await fetch(server.url + path);
    const html = await response.text();
    assert.deepEqual([response.status, response.headers.get("x-robots-tag")], [200, "noindex"]);
    assert.match(response.headers.get("content-security-policy"), /^default-src 'none';/);
    for (const tag of [
      `<title>${title}</title>`,
      `<meta property="og:title" content="${title}" />`,
      '<meta property="og:image" content="https://example.com/games/preview.png" />',
      '<meta name="robots" content="noindex" />',
    ]) {
      assert.ok(html.includes(tag), `${tag} is not in ${html}`);
    }
    const [, base] = html.match(/<base href="(.*?)"/);
    assert.equal(new URL(base, `https://example.com/games${path}`).pathname, "/games/");
  }
});

test("an unknown room is a page that says so, and other unknown paths are plain", async (t) => {
  const server = await Server.start(t);
  for (const path of ["/r/000000000000", "/r/", "/r/%ff<script>"]) {
    const response = await fetch(server.url + path);
    assert.equal(response.status, 404);
    assert.match(await response.text(), /<title>There is no such room<\/title>/);
  }
  for (const path of ["/nothing.js", "/..%2fCargo.toml", "/art", "/art/%00.svg"]) {
    assert.equal((await fetch(server.url + path)).status, 404, path);
  }
});

test("a file is zipped, and is not sent again while it is unchanged", async (t) => {
  const server = await Server.start(t);
  const get = (id, headers) => fetch(`${server.url}/art/${id}.svg`, { headers });
  const [zipped, plain] = [await get("pip"), await get("pip", { "accept-encoding": "identity" })];
  const encodings = [zipped, plain].map(({ headers }) => headers.get("content-encoding"));
  assert.deepEqual(encodings, ["gzip", null]);
  assert.equal(await zipped.text(), await plain.text());
  const known = { "if-none-match": zipped.headers.get("etag") };
  assert.deepEqual(
    [(await get("pip", known)).status, (await get("odo", known)).status],
    [304, 200],
  );
});

test("only a room's link is made into a QR code", async (t) => {
  const server = await Server.start(t);
  const { url } = await invite(server);
  for (const [link, status] of [
    [url, 200],
    ["", 400],
    ["https://example.com/", 400],
    [`${url}?${"x".repeat(300)}`, 400],
  ]) {
    const response = await fetch(`${server.url}/qr.svg?${new URLSearchParams({ link })}`);
    assert.equal(response.status, status, link);
  }
});

test("the page names only lasting addresses, and an old page gets no newer code", async (t) => {
  const server = await Server.start(t);
  const page = await fetch(server.url);
  assert.deepEqual(
    ["cache-control", "content-encoding"].map((name) => page.headers.get(name)),
    ["no-cache", "gzip"],
  );
  const lasting = (await page.text()).match(/assets\/[^"]+/g);
  assert.equal(lasting.length, 5);
  for (const path of lasting) {
    assert.match((await fetch(`${server.url}/${path}`)).headers.get("cache-control"), /immutable/);
    const old = await fetch(`${server.url}/${path.replace(/\/.*?\//, "/earlier/")}`);
    assert.deepEqual(
      [old.status, old.headers.get("cache-control")],
      [/(svg|png)$/.test(path) ? 200 : 404, "no-cache"],
    );
  }
  assert.match(await (await fetch(`${server.url}/client/noughts.d.ts`)).text(), /class Client/);
});

test("a preview names the game and the clock, in the reader's language", async (t) => {
  const server = await Server.start(t);
  const { token } = await server.call("PlayerService/CreateGuest");
  const rules = {
    width: 15,
    height: 15,
    lineLength: 5,
    clock: { initial: "180s", increment: "2s" },
  };
  const { room } = await server.call(
    "MatchmakingService/CreateInvite",
    { name: "{{boot}}</script>", rules },
    token,
  );
  const page = async (language) =>
    (await fetch(room.url, { headers: { "accept-language": language } })).text();
  const english = await page("fr");
  assert.match(
    english,
    /og:title" content="{{boot}}&lt;\/script&gt; invites you to play: Five in a row"/,
  );
  assert.match(
    english,
    /og:description" content="Game: Five in a row\. Clock: 3\smin\s\+\s2\. Pick/,
  );
  assert.equal(
    JSON.parse(english.match(/application\/json">(.*?)<\/script>/)[1]).room.x.name,
    "{{boot}}</script>",
  );
  assert.match(await page("es-AR"), /lang="es"[^]*og:description" content="[^"]*Cinco en raya/);
});

test("the site's name, logo and color are in previews and the manifest", async (t) => {
  const logo = readFileSync(`${ROOT}/clients/web/public/icons/badge.png`);
  const folder = ownFiles(t, {
    "roster.toml": '[site]\nname = "Zoë\'s"\nlogo = "logo.png"\naccent = "teal"',
    "logo.png": logo,
  });
  const server = await Server.start(
    t,
    "--roster",
    `${folder}/roster.toml`,
    "--public-url",
    "https://example.com",
  );
  const html = await (await fetch(server.url)).text();
  for (const tag of [
    'og:site_name" content="Zoë\'s"',
    'og:image" content="https://example.com/logo"',
    'theme-color" content="#008080"',
  ]) {
    assert.ok(html.includes(tag), tag);
  }
  assert.doesNotMatch(html, /Noughts/);
  const { name, theme_color, icons } = await (await fetch(`${server.url}/app.webmanifest`)).json();
  assert.deepEqual([name, theme_color, icons.length], ["Zoë's", "#008080", 1]);
  assert.deepEqual(
    Buffer.from(await (await fetch(`${server.url}/${icons[0].src}`)).arrayBuffer()),
    logo,
  );
});
