// Stands for both the operator's webhook and a push service.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const SECRET = `whsec_${btoa("the secret of a webhook in tests")}`;

export class Receiver {
  /** The webhook notices received, each with its `id`. */
  notices = [];
  /** Pushes are only counted, since a push service cannot decrypt them. */
  pushes = 0;

  /** The receiver answers every POST with `status`. */
  static async start(test, origin, status) {
    const receiver = new Receiver();
    receiver.flags = [`--webhook-url=${origin}/hook`, `--webhook-secret=${SECRET}`];
    receiver.flags.push(`--push-allow=${origin}`, "--notify-after=0s");
    const http = createServer(async (request, response) => {
      const [{ url, headers }, body] = [request, await buffer(request).catch(() => null)];
      if (!body) return;
      if (url === "/hook")
        receiver.notices.push({ id: headers["webhook-id"], ...JSON.parse(body) });
      else receiver.pushes += 1;
      response.writeHead(status).end();
    });
    const { hostname, port } = new URL(origin);
    await once(http.listen(port, hostname), "listening");
    test.after(() => http.close().closeAllConnections());
    return receiver;
  }
}
