// What the gateway serves to a plain GET.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Server } from "./server.js";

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
