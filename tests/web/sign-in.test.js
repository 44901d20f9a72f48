// SignIn, with id tokens from a real provider and with forged ones.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { exportSPKI, SignJWT, UnsecuredJWT } from "jose";
import { Client } from "../../clients/web/public/client/noughts.js";
import { CLIENT_ID, IdentityProvider, newKey, OTHER_CLIENT_ID } from "./identity-provider.js";
import { backendOf, KEY_FLAGS } from "./players.js";
import { Server } from "./server.js";

const KEY = await newKey();
/** Just after a fetch of the keys, the server says to try again rather than fetch them anew. */
const UNKNOWN_KEY = { reason: /^(TOKEN_INVALID|SERVICE_UNAVAILABLE)$/ };

async function start(test) {
  const provider = await IdentityProvider.start(test, KEY);
  const flags = ["--oidc-issuer", provider.issuer, "--oidc-audience", CLIENT_ID];
  const { url } = await Server.start(test, ...flags, ...KEY_FLAGS);
  /** The id of the player that a new device gets. */
  const playerOf = async (idToken, options) =>
    (await new Client(url).signIn(idToken, options)).player.id;
  return { provider, url, playerOf };
}

// Several wait out the five seconds that the server leaves between fetches of the keys.
describe("signing in", { concurrency: true }, () => {
  test("a guest becomes the account's player, and other devices get the same", async (t) => {
    const { provider, url, playerOf } = await start(t);
    const [laptop, phone] = [new Client(url), new Client(url)];
    const { player } = await laptop.createGuest("Ada");
    const room = await laptop.startSharedGame();
    assert.deepEqual((await laptop.signIn(await provider.idTokenFor("ada"))).player, player);

    // The account has its player now, so this guest is left behind.
    await phone.createGuest("Guest");
    assert.deepEqual((await phone.signIn(await provider.idTokenFor("ada"))).player, player);
    assert.deepEqual(await phone.listRooms(), [room]);
    assert.equal((await phone.makeMove(room, 4)).game.board, "....X....");
    const { account } = (await phone.exportMyData()).profile;
    assert.deepEqual(account, { issuer: provider.issuer, subject: "ada" });

    // Nor does a second account on one device take over the first one's player.
    const ben = (await laptop.signIn(await provider.idTokenFor("ben"))).player;
    assert.notEqual(ben.id, player.id);
    assert.deepEqual(await laptop.listRooms(), []);
    assert.equal(await playerOf(await provider.idTokenFor("ada")), player.id);
  });

  test("the backend's player signs in by their subject, unless they are suspended", async (t) => {
    const { provider, url, playerOf } = await start(t);
    const [backend, idToken] = [backendOf({ url }), await provider.idTokenFor("ada")];
    const { player } = await backend.ensurePlayer({ externalId: "7", oidcSubject: "ada" });
    assert.equal(await playerOf(idToken), player.id);
    await backend.call("ModerationService/SuspendPlayer", { playerId: player.id });
    await assert.rejects(playerOf(idToken), { reason: "PLAYER_SUSPENDED" });
  });

  test("an account whose player was deleted starts afresh", async (t) => {
    const { provider, url, playerOf } = await start(t);
    const [client, idToken] = [new Client(url), await provider.idTokenFor("ada")];
    const { player } = await client.signIn(idToken);
    await client.deleteMe();
    assert.notEqual(await playerOf(idToken), player.id);
  });

  test("the keys are fetched once, and go on serving while the provider is down", async (t) => {
    const { provider, playerOf } = await start(t);
    const idToken = await provider.idTokenFor("ada");
    const ids = await Promise.all(Array.from({ length: 5 }, () => playerOf(idToken)));
    assert.equal(new Set(ids).size, 1);
    assert.equal(provider.keyFetches, 1);
    provider.stop();
    assert.equal(await playerOf(idToken, { patience: 0 }), ids[0]);
  });

  test("a new key is taken up, and the one that it replaces is dropped", async (t) => {
    const { provider, playerOf } = await start(t);
    const old = await provider.idTokenFor("ada");
    const id = await playerOf(old);
    await provider.useKey(await newKey("ES256"));
    assert.equal(await playerOf(await provider.idTokenFor("ada")), id);
    assert.equal(provider.keyFetches, 2);
    await assert.rejects(playerOf(old, { patience: 0 }), UNKNOWN_KEY);
  });

  test("with the provider down and no keys, it says to try again, and that works", async (t) => {
    const { provider, url, playerOf } = await start(t);
    const idToken = await provider.idTokenFor("ada");
    provider.stop();
    const outage = { code: "unavailable", reason: "SERVICE_UNAVAILABLE", retryAfter: 5_000 };
    await assert.rejects(playerOf(idToken, { patience: 0 }), outage);
    const client = new Client(url);
    const { player } = await client.createGuest();
    await provider.revive();
    assert.deepEqual((await client.signIn(idToken)).player, player);
  });

  test("an id token that does not hold is refused, and costs the guest nothing", async (t) => {
    const { provider, url } = await start(t);
    const setAside = [];
    const client = new Client(url, { onTokenInvalid: (token) => setAside.push(token) });
    const { player } = await client.createGuest();
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: provider.issuer, aud: CLIENT_ID, sub: "ada", iat: now, exp: now + 600 };
    const signed = (changes, { alg, kid, privateKey } = KEY) =>
      new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg, kid }).sign(privateKey);
    const publicKey = Buffer.from(await exportSPKI(KEY.publicKey));
    const stranger = await newKey();
    const shared = { aud: [CLIENT_ID, OTHER_CLIENT_ID], azp: OTHER_CLIENT_ID };

    for (const [flaw, idToken, message] of [
      // It is first because the keys are then fetched for it, and its refusal need not wait.
      ["an unknown key", signed({}, stranger), /not signed by the provider/],
      ["another key under a known id", signed({}, { ...stranger, kid: KEY.kid }), /not signed by/],
      ["another issuer", signed({ iss: "https://example.com" }), /another provider/],
      ["another audience", provider.idTokenFor("ada", OTHER_CLIENT_ID), /another application/],
      ["another authorized party", signed(shared), /another application/],
      ["expired", signed({ exp: now - 120 }), /expired/],
      ["not valid yet", signed({ nbf: now + 300 }), /not valid yet/],
      ["no expiry", signed({ exp: undefined }), /incomplete/],
      ["no audience", signed({ aud: undefined }), /incomplete/],
      ["an empty subject", signed({ sub: "" }), /no account/],
      ["alg none", new UnsecuredJWT(claims).encode(), /malformed/],
      ["HS256", signed({}, { ...KEY, alg: "HS256", privateKey: publicKey }), /private key/],
      ["empty", "", /malformed/],
    ]) {
      const refusal = { code: "unauthenticated", reason: "TOKEN_INVALID", message };
      await assert.rejects(client.signIn(await idToken), refusal, flaw);
    }
    assert.deepEqual(setAside, []);
    // With no flaw the same token holds, so each refusal was for its flaw.
    assert.deepEqual((await client.signIn(await signed({}))).player, player);
  });

  test("tokens that name unknown keys do not flood the provider", async (t) => {
    const { provider, playerOf } = await start(t);
    const began = performance.now();
    for (let count = 0; count < 20; count++) {
      const header = { alg: KEY.alg, kid: `unknown-${count}` };
      const idToken = await new SignJWT({}).setProtectedHeader(header).sign(KEY.privateKey);
      await assert.rejects(playerOf(idToken, { patience: 0 }), UNKNOWN_KEY);
    }
    assert.ok(provider.keyFetches <= 1 + (performance.now() - began) / 5_000);
  });

  test("a server with no provider has no SignIn", async (t) => {
    const { url } = await Server.start(t);
    await assert.rejects(new Client(url).signIn("a.b.c"), { code: "unimplemented" });
  });
});
