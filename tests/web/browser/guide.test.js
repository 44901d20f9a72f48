// The frontend in docs/frontends.md, as a reader would save and open it.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually } from "../eventually.js";
import { ROOT, Server } from "../server.js";
import { Visitor } from "./visitor.js";

test("the guide's page plays the computer, and shows a refusal", async (t) => {
  const server = await Server.start(t);
  const [, html] = readFileSync(join(ROOT, "docs/frontends.md"), "utf8").match(
    /```html\n(.*?)```/s,
  );
  const file = join(server.folder, "game.html");
  writeFileSync(file, html.replaceAll("http://127.0.0.1:8080", server.url));
  const reader = await Visitor.arrive(t);
  await reader.open(pathToFileURL(file).href);
  const center = reader.page.getByRole("button").nth(4);
  await center.click();
  await eventually(() => reader.text("#board"), /O/);
  await center.click();
  await reader.sees("That square is taken.");
});
