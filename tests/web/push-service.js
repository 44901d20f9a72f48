// A push service on loopback, which also holds a browser's keys, and so can read what it is sent.

import { createECDH, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import ece from "http_ece";
import { ownAddress, Server } from "./server.js";

const TIMEOUT = 30_000;

export class PushService {
  #keyPair = createECDH("prime256v1");
  #auth = randomBytes(16);
  #http = createServer(async (request, response) => {
    const { url, headers } = request;
    this.unread.push({ endpoint: this.origin + url, headers, body: await buffer(request) });
    response.writeHead(201).end();
    this.#http.emit("push");
  });
  keys = {
    p256dh: this.#keyPair.generateKeys("base64url"),
    auth: this.#auth.toString("base64url"),
  };
  unread = [];

  /** Starts a push service, and a server that is allowed to call it and sends notices at once. */
  static async withServer(test) {
    const service = new PushService();
    const host = ownAddress();
    await once(service.#http.listen(0, host), "listening");
    test.after(() => service.#http.close().closeAllConnections());
    service.origin = `http://${host}:${service.#http.address().port}`;
    const server = await Server.start(test, "--push-allow", service.origin, "--notify-after", "0s");
    return { service, server };
  }

  /** Waits for a push, and adds its decrypted `text`. */
  async next() {
    const signal = AbortSignal.timeout(TIMEOUT);
    while (this.unread.length === 0) await once(this.#http, "push", { signal });
    const push = this.unread.shift();
    const secrets = { version: "aes128gcm", privateKey: this.#keyPair, authSecret: this.#auth };
    return { ...push, text: ece.decrypt(push.body, secrets).toString() };
  }
}
