// Node cannot import boardgame.io's folders, and the files in them have no types beside them.

declare module "boardgame.io/dist/cjs/core.js" {
  export * from "boardgame.io/core";
}

declare module "boardgame.io/dist/cjs/server.js" {
  export * from "boardgame.io/server";
}
