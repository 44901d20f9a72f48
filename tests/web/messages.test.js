// The code and the English catalogue name the same messages. The locales crate compares the languages.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./server.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, id]) => id);

const catalogue = read("crates/locales/ftl/en.ftl");
const defined = new Set(found(catalogue, /^([a-z][\w-]*) =/gm));
const code = ["clients/web/app", "clients/web/console", "crates", "services"]
  .flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((it) => join(folder, it)),
  )
  .filter((path) => /\.(js|rs)$/.test(path) && !/tests?[/.]/.test(path))
  .map(read)
  .join("\n");
const inPage = found(read("clients/web/index.html"), /{{([\w-]+)}}/g);

/** Classes, ids, keys of the storage and values of headers, which start as some messages do. */
const LOOKALIKES =
  /^(seat-(name|x|o|stranger)|status-(line|detail)|clock-meaning|waiting-count|player-badge|running-game|form-fault|code-hint|console-(header|list|columns|facts|board|words|styles|script)|no-(store|cache|referrer))$/;

test("every message is used", () => {
  const used = new Set([
    ...found(code, /(?="([a-z][\w-]*)")/g),
    ...inPage,
    ...found(catalogue, /{ ([a-z][\w-]*) }/g),
  ]);
  assert.deepEqual(
    [...defined].filter((id) => !used.has(id)),
    [],
  );
});

test("every message that the code names is there", () => {
  const asked = found(code, /\b(?:t|rich|warn|message!|Message::new)\(\s*"([^"]+)"/g);
  // An id may also be chosen in one place and said in another. It then starts as its siblings do.
  const families = new Set(
    [...defined].filter((id) => id.includes("-")).map((id) => id.split("-")[0]),
  );
  const chosen = found(code, /(?<!class: |getElementById\()"([a-z]+(?:-[a-z]+)+)"/g).filter((id) =>
    families.has(id.split("-")[0]),
  );
  assert.ok(asked.length > 300 && chosen.length > 300);
  const missing = [...asked, ...chosen].filter((id) => !defined.has(id) && !LOOKALIKES.test(id));
  assert.deepEqual(missing, []);
});
