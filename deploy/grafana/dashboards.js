// Builds dashboards/*.json. After a change in this folder, run `npm run dashboards`.

import { writeFileSync } from "node:fs";
import { games } from "./games.js";
import { health } from "./health.js";
import { search } from "./search.js";

const json = (dashboard) => `${JSON.stringify(dashboard, null, 2)}\n`;

export const files = {
  "health.json": json(health),
  "games.json": json(games),
  "traces.json": json(search),
};

if (process.argv[1] === import.meta.filename) {
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(new URL(`dashboards/${name}`, import.meta.url), text);
  }
}
