// Checks that a screen fits and that axe finds nothing on it, at both sizes and in both color schemes.
//
// Set NOUGHTS_SCREENSHOTS to a folder to get a picture of each.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { DESKTOP, PHONE, SMALL_PHONE } from "./visitor.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const LOOKS = [
  ["phone-light", PHONE, "light"],
  ["desktop-dark", DESKTOP, "dark"],
  ["desktop-light", DESKTOP, "light"],
  ["phone-dark", SMALL_PHONE, "dark"],
];

/** Checks the screen as it is now. Without screenshots, each size and each scheme is seen once. */
export async function inspect({ page }, screen) {
  const folder = process.env.NOUGHTS_SCREENSHOTS;
  const fullPage = await page.getByRole("dialog").isHidden();
  const size = page.viewportSize();
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  for (const [look, viewport, colorScheme] of folder ? LOOKS : LOOKS.slice(0, 2)) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    if (folder) await page.screenshot({ path: join(folder, `${screen}-${look}.png`), fullPage });
    const findings = await page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
      return violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`);
    });
    assert.deepEqual(findings, [], `${screen}, ${look}`);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= viewport.width, `${screen}, ${look} is ${width} pixels wide`);
  }
  await page.setViewportSize(size);
}
