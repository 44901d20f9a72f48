// A real OpenID Connect provider on loopback, and a product's way of signing in at it.

import assert from "node:assert/strict";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";
import { ownAddress } from "./server.js";

export const CLIENT_ID = "noughts";
export const OTHER_CLIENT_ID = "another-product";
const CLIENT_SECRET = "a-secret-for-tests";
const LIFETIMES = ["AccessToken", "Grant", "IdToken", "Interaction", "Session"];

export async function newKey(alg = "RS256") {
  const pair = await generateKeyPair(alg, { extractable: true });
  return { ...pair, alg, kid: randomUUID() };
}

export class IdentityProvider {
  #handle;
  #http = createServer((request, response) => {
    if (request.url === "/jwks") this.keyFetches++;
    this.#handle(request, response);
  });
  #host = ownAddress();
  issuer = `http://${this.#host}:18082`;
  /** The redirect URI is never requested. Only the query that is added to it is read. */
  #redirectUri = `${this.issuer}/signed-in`;
  keyFetches = 0;

  static async start(test, key) {
    const provider = new IdentityProvider();
    await provider.useKey(key);
    await provider.revive();
    test.after(() => provider.stop());
    return provider;
  }

  /** Makes the provider publish, and sign with, this key alone. */
  async useKey({ privateKey, alg, kid }) {
    const client = (id) => ({
      client_id: id,
      client_secret: CLIENT_SECRET,
      redirect_uris: [this.#redirectUri],
      id_token_signed_response_alg: alg,
    });
    this.#handle = new Provider(this.issuer, {
      clients: [CLIENT_ID, OTHER_CLIENT_ID].map(client),
      jwks: { keys: [{ ...(await exportJWK(privateKey)), alg, kid }] },
      cookies: { keys: [CLIENT_SECRET] },
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      ttl: Object.fromEntries(LIFETIMES.map((kind) => [kind, 600])),
    }).callback();
  }

  revive() {
    return once(this.#http.listen(new URL(this.issuer).port, this.#host), "listening");
  }

  stop() {
    this.#http.close().closeAllConnections();
  }

  /** Goes through the authorization-code flow, with its forms for login and consent. */
  async idTokenFor(login, clientId = CLIENT_ID) {
    const cookies = new Map();
    const visit = async (address, form) => {
      const response = await fetch(new URL(address, this.issuer), {
        ...(form && { method: "POST", body: new URLSearchParams(form) }),
        headers: { cookie: [...cookies.values()].join("; "), connection: "close" },
        redirect: "manual",
      });
      for (const cookie of response.headers.getSetCookie()) {
        cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
      }
      return response;
    };
    const redirect = async (address, form) => {
      const response = await visit(address, form);
      assert.equal(response.status, 303, await response.text());
      return response.headers.get("location");
    };

    const verifier = randomUUID() + randomUUID();
    const product = { client_id: clientId, redirect_uri: this.#redirectUri };
    const query = new URLSearchParams({
      ...product,
      response_type: "code",
      scope: "openid",
      code_challenge: createHash("sha256").update(verifier).digest("base64url"),
      code_challenge_method: "S256",
    });
    let address = await redirect(`/auth?${query}`);
    for (const form of [{ prompt: "login", login, password: "any" }, { prompt: "consent" }]) {
      address = await redirect(await redirect(address, form));
    }
    const response = await visit("/token", {
      ...product,
      client_secret: CLIENT_SECRET,
      grant_type: "authorization_code",
      code: new URL(address).searchParams.get("code"),
      code_verifier: verifier,
    });
    const tokens = await response.json();
    assert.ok(tokens.id_token, JSON.stringify(tokens));
    return tokens.id_token;
  }
}
