// Pushes and webhooks, as libraries that we did not write read them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHmac, randomBytes } from "node:crypto";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { importJWK, jwtVerify } from "jose";
import { Client } from "../../clients/web/public/client/noughts.js";
import { PushService } from "./push-service.js";
import { ownAddress, ROOT, Server } from "./server.js";

const DAY = 24 * 60 * 60;

async function twoClients(server) {
  const clients = [new Client(server.url), new Client(server.url)];
  for (const client of clients) await client.createGuest();
  return clients;
}

/** @param {string} key An uncompressed point, in base64url. */
function importPushKey(key) {
  const point = Buffer.from(key, "base64url");
  assert.deepEqual([point.length, point[0]], [65, 4]);
  const [x, y] = [1, 33].map((start) => point.toString("base64url", start, start + 32));
  return importJWK({ kty: "EC", crv: "P-256", x, y }, "ES256");
}

test("http_ece decrypts a push, and jose accepts its VAPID token", async (t) => {
  const { service, server } = await PushService.withServer(t);
  const [host, friend] = await twoClients(server);
  const endpoint = `${service.origin}/push/ada?device=1`;
  await host.subscribe({ endpoint, keys: service.keys });
  const room = await host.createInvite();
  const name = '","url":"<b>\\n$& Zoë';
  await friend.acceptInvite(room.id, { name });

  const { headers, body, text, ...push } = await service.next();
  assert.equal(push.endpoint, endpoint);
  assert.deepEqual(JSON.parse(text), {
    type: "player.joined",
    roomId: room.id,
    url: room.url,
    title: "Your turn",
    body: `${name} has joined your game.`,
  });
  assert.ok(body.length <= 4096);
  assert.deepEqual([headers["content-encoding"], headers.ttl], ["aes128gcm", String(DAY)]);
  assert.match(headers.topic, /^[\w-]{32}$/);
  assert.ok(!JSON.stringify(headers).includes(room.id));

  const [, token, key] = headers.authorization.match(/^vapid t=(\S+), ?k=(\S+)$/);
  assert.equal(key, await new Client(server.url).getPushKey());
  const demands = { algorithms: ["ES256"], requiredClaims: ["exp"] };
  const { payload } = await jwtVerify(token, await importPushKey(key), demands);
  assert.equal(payload.aud, service.origin);
  assert.ok(payload.exp <= Date.now() / 1000 + DAY);
  assert.match(payload.sub, /^(https|mailto):/);
});

test("the Python receiver tells of a webhook, once, and refuses a forged one", async (t) => {
  const key = randomBytes(32);
  const secret = `whsec_${key.toString("base64")}`;
  const address = `${ownAddress()}:19001`;
  const receiver = spawn("python", [join(ROOT, "clients/examples/python/receiver.py"), address], {
    env: { ...process.env, NOUGHTS_WEBHOOK_SECRET: secret },
    timeout: 60_000,
  });
  t.after(() => receiver.kill());
  let log = "";
  receiver.stderr.on("data", (text) => (log += text));
  const lines = createInterface(receiver.stdout)[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value ?? assert.fail(`It stopped. ${log}`);
  assert.equal(await nextLine(), "ready");

  const url = `http://${address}`;
  const flags = ["--webhook-url", url, "--webhook-secret", secret, "--notify-after", "0s"];
  const [host, friend] = await twoClients(await Server.start(t, ...flags));
  const room = await friend.acceptInvite((await host.createInvite()).id, { name: "Ben" });
  const line = (type, name) => `Tell ${room.x.playerId}: ${type} against '${name}' at ${room.url}`;
  assert.equal(await nextLine(), line("player.joined", "Ben"));

  async function post(id, name, signingKey = key) {
    const data = { playerId: room.x.playerId, room: { ...room, o: { name } } };
    const body = JSON.stringify({ type: "turn.waiting", data });
    const time = Math.floor(Date.now() / 1000);
    const mac = createHmac("sha256", signingKey).update(`${id}.${time}.${body}`).digest("base64");
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": time,
      "webhook-signature": `v1,${mac}`,
    };
    return (await fetch(url, { method: "POST", headers, body })).status;
  }
  assert.equal(await post("msg_1", "Forger", randomBytes(32)), 401);
  assert.equal((await fetch(url, { method: "POST", body: "{}" })).status, 401);
  assert.deepEqual([await post("msg_1", "Cy"), await post("msg_1", "Cy")], [204, 204]);
  assert.equal(await post("msg_2", "\x1b[2J\n\u202e"), 204);
  assert.equal(await nextLine(), line("turn.waiting", "Cy"));
  assert.equal(await nextLine(), line("turn.waiting", "\\x1b[2J\\n\\u202e"));
});

test("a push is in the language of its subscription, whatever the other player's is", async (t) => {
  const { service, server } = await PushService.withServer(t);
  const [host, friend] = await twoClients(server);
  [host.language, friend.language] = ["pt-BR", "es"];
  await host.subscribe({ endpoint: `${service.origin}/push`, keys: service.keys });
  await friend.acceptInvite((await host.createInvite()).id, { name: "Ben" });
  const { title, body } = JSON.parse((await service.next()).text);
  assert.match(`${title}: ${body}`, /^Sua vez: Ben entrou/);
});
