// Tic-tac-toe as a Cloudflare Durable Object for each room, with hibernating WebSockets. workerd holds
// back whatever an object sends until its writes are on disk.

import { move, newState, offerRematch } from "./rules.js";

/** @import * as Cloudflare from "@cloudflare/workers-types" */

const { WebSocketPair, Response } = /** @type {typeof Cloudflare} */ (
  /** @type {unknown} */ (globalThis)
);

export default {
  /** @type {(request: Cloudflare.Request, env: { ROOMS: Cloudflare.DurableObjectNamespace }) => unknown} */
  fetch: (request, { ROOMS }) => ROOMS.getByName(new URL(request.url).pathname).fetch(request),
};

export class Room {
  #context;
  /** @type {import("./rules.js").State} */
  #state;

  /** @param {Cloudflare.DurableObjectState} context */
  constructor(context) {
    this.#context = context;
    this.#state = context.storage.kv.get("state") ?? newState();
  }

  /** @param {Cloudflare.Request} request */
  fetch(request) {
    const [theirs, ours] = Object.values(new WebSocketPair());
    this.#context.acceptWebSocket(ours);
    ours.serializeAttachment(Number(new URL(request.url).searchParams.get("seat")));
    ours.send(this.#news());
    return new Response(null, { status: 101, webSocket: theirs });
  }

  /** @type {(socket: Cloudflare.WebSocket, text: string) => void} */
  webSocketMessage(socket, text) {
    const { square } = JSON.parse(text);
    const command = square === undefined ? offerRematch : move;
    if (!command(this.#state, socket.deserializeAttachment(), square)) return;
    this.#context.storage.kv.put("state", this.#state);
    const news = this.#news();
    for (const each of this.#context.getWebSockets()) each.send(news);
  }

  webSocketClose() {}

  #news() {
    const { version, board, turn } = this.#state;
    return JSON.stringify({ version, board, turn });
  }
}
