// Gives a page the app's modules as one file, since 80 requests cost more CPU than most tests do.
//
// The tests of loading use the modules as they are shipped. Set NOUGHTS_NO_BUNDLE to make all do so.

import { join } from "node:path";
import { buildSync } from "esbuild";
import { ROOT } from "../server.js";

let bundle;

function build() {
  const { outputFiles } = buildSync({
    entryPoints: [join(ROOT, "clients/web/public/app/main.js")],
    external: ["../client/noughts.js"],
    bundle: true,
    format: "esm",
    minifyWhitespace: true,
    lineLimit: 100,
    treeShaking: false,
    write: false,
  });
  return Buffer.from(outputFiles[0].contents).toString("base64");
}

/** Answers the page's requests for `main.js`. `page.route` would pause every other request too. */
export async function serveBundle(page) {
  if (process.env.NOUGHTS_NO_BUNDLE) return;
  bundle ??= build();
  const responseHeaders = [{ name: "content-type", value: "text/javascript" }];
  const devTools = await page.context().newCDPSession(page);
  devTools.on("Fetch.requestPaused", ({ requestId }) =>
    devTools
      .send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body: bundle })
      .catch(() => "the page has closed or moved on"),
  );
  await devTools.send("Fetch.enable", { patterns: [{ urlPattern: "*/app/main.js" }] });
}
