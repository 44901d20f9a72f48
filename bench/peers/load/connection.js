import { connect } from "node:http2";

/** A byte of flags and four of length. */
const PREFIX = 5;
const END_OF_STREAM = 0b10;

/** Connect with JSON over one HTTP/2 connection, which is what a browser has over TLS. */
export class Connection {
  #session;
  /** @type {string | undefined} */
  token;

  /** @param {string} url */
  constructor(url) {
    this.#session = connect(url);
  }

  /** @type {(method: string, request: object) => Promise<any>} */
  call(method, request) {
    return new Promise((resolve, reject) => {
      const stream = this.#post(method, "application/json", JSON.stringify(request));
      let isOk = false;
      let body = "";
      stream.setEncoding("utf8");
      stream.on("response", (headers) => (isOk = headers[":status"] === 200));
      stream.on("data", (text) => (body += text));
      stream.on("error", reject);
      stream.on("end", () => {
        if (isOk) resolve(JSON.parse(body));
        else reject(new Error(`${method} failed: ${body}`));
      });
    });
  }

  /**
   * Follows a stream that is not expected to end. If it does, so does the process.
   * @type {(method: string, request: object, receive: (message: any) => void) => void}
   */
  follow(method, request, receive) {
    const stream = this.#post(method, "application/connect+json", envelope(request));
    let unread = Buffer.alloc(0);
    stream.on("data", (/** @type {Buffer<ArrayBuffer>} */ bytes) => {
      unread = unread.length === 0 ? bytes : Buffer.concat([unread, bytes]);
      while (unread.length >= PREFIX) {
        const end = PREFIX + unread.readUInt32BE(1);
        if (unread.length < end) break;
        const json = unread.toString("utf8", PREFIX, end);
        if (unread[0] & END_OF_STREAM) throw new Error(`${method} ended: ${json}`);
        unread = unread.subarray(end);
        receive(JSON.parse(json));
      }
    });
    stream.on("close", () => {
      throw new Error(`${method} was cut off.`);
    });
  }

  /** @type {(method: string, type: string, body: string | Buffer) => import("node:http2").ClientHttp2Stream} */
  #post(method, type, body) {
    const stream = this.#session.request({
      ":method": "POST",
      ":path": `/noughts.v1.${method}`,
      "content-type": type,
      "content-length": Buffer.byteLength(body),
      "connect-protocol-version": "1",
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    });
    return stream.end(body);
  }
}

/** @param {object} message */
function envelope(message) {
  const json = Buffer.from(JSON.stringify(message));
  const prefix = Buffer.alloc(PREFIX);
  prefix.writeUInt32BE(json.length, 1);
  return Buffer.concat([prefix, json]);
}
