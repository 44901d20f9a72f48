// Who takes part: how each is served, and what loads it.

import { randomBytes } from "node:crypto";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {(host: string, databaseUrl?: string) => { command: string[], env: NodeJS.ProcessEnv }} server
 * @property {string[]} load A command that takes the flags of `noughts bench`.
 * @property {boolean} [isPeer]
 * @property {boolean} [usesPostgres]
 */

const PORT = "18080";
const NOUGHTS = process.env.NOUGHTS_BIN ?? "noughts";

/** @param {string} path */
const script = (path) => [process.execPath, fileURLToPath(new URL(`../${path}`, import.meta.url))];

/** @param {string} name Of a file in both servers/ and load/. */
const peer = (name) => ({
  /** @type {Contender["server"]} */
  server: (host, databaseUrl) => ({
    command: [...script(`servers/${name}.js`), host, PORT],
    env: { NODE_ENV: "production", DATABASE_URL: databaseUrl },
  }),
  load: [...script("load/main.js"), name],
  isPeer: true,
});

const noughts = {
  /** @type {Contender["server"]} */
  server: (host, databaseUrl) => ({
    command: [NOUGHTS, "serve", "--listen", `${host}:${PORT}`],
    env: {
      NOUGHTS_RATE_LIMIT: "off",
      NOUGHTS_DATABASE_URL: databaseUrl,
      NOUGHTS_SECRET: databaseUrl && randomBytes(32).toString("hex"),
    },
  }),
  load: [NOUGHTS, "bench", "--json"],
};

/** @type {Contender} */
export const COLYSEUS = { ...peer("colyseus"), name: "Colyseus, in memory" };
/** @type {Contender} */
export const BOARDGAME = { ...peer("boardgame"), name: "boardgame.io, in memory" };
/** @type {Contender} */
export const BOARDGAME_POSTGRES = {
  ...BOARDGAME,
  name: "boardgame.io on PostgreSQL",
  usesPostgres: true,
};
/** @type {Contender} */
export const WORKERD = { ...peer("workerd"), name: "Durable Object on workerd, saved" };
/** @type {Contender} */
export const WEBSOCKET = {
  ...noughts,
  name: "Noughts, WebSocket",
  load: [...noughts.load, "--transport=ws", "--brief"],
};
/** @type {Contender} */
export const WEBSOCKET_JSON = {
  ...noughts,
  name: "Noughts, WebSocket in JSON",
  load: [...script("load/main.js"), "websocket"],
};
/** @type {Contender} */
export const PLAY = { ...noughts, name: "Noughts, gRPC Play" };
/** @type {Contender} */
export const UNARY = {
  ...noughts,
  name: "Noughts, unary calls",
  load: [...noughts.load, "--transport=unary"],
};
/** @type {Contender} */
export const CONNECT = {
  ...noughts,
  name: "Noughts, Connect JSON",
  load: [...script("load/main.js"), "connect"],
};
/** @type {Contender} */
export const PLAY_POSTGRES = {
  ...PLAY,
  name: "Noughts on PostgreSQL, gRPC Play",
  usesPostgres: true,
};
