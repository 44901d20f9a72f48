// Times how soon the web app can be used, in Chromium over a slow line, on a first and a later visit.
// Usage: node bench/page-load.js URL ROUNDS

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { Client } from "../clients/web/public/client/noughts.js";

const [url = "", rounds = "5"] = process.argv.slice(2);
/** 1.6 Mbit/s down, in bytes a second, with 150 ms added to each request. */
const LINE = {
  offline: false,
  latency: 150,
  downloadThroughput: 200_000,
  uploadThroughput: 94_000,
};

/**
 * Runs in the page: notes when the first frame with a control that leads on has been painted.
 * @param {string} selector
 */
function noteWhenUsable(selector) {
  const usable = new Promise((resolve) => {
    const look = () =>
      document.querySelector(selector)
        ? setTimeout(() => resolve(performance.now()))
        : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
  Object.assign(window, { usable });
}

/** @type {(address: string, selector: string) => Promise<{ time: number, requests: number, bytes: number }[]>} */
async function visitTwice(address, selector) {
  const context = await browser.newContext({ viewport: { width: 360, height: 640 } });
  await context.addInitScript(noteWhenUsable, selector);
  const visits = [];
  while (visits.length < 2) {
    const page = await context.newPage();
    const devTools = await context.newCDPSession(page);
    await devTools.send("Network.enable");
    await devTools.send("Network.emulateNetworkConditions", LINE);
    await page.goto(address, { waitUntil: "networkidle" });
    const time = Number(await page.evaluate("window.usable"));
    const sizes = await page.evaluate(() =>
      performance.getEntries().map((it) => Number(it.toJSON().transferSize ?? 0)),
    );
    visits.push({
      time,
      requests: sizes.filter(Boolean).length,
      bytes: sizes.reduce((a, b) => a + b),
    });
    await page.close();
  }
  await context.close();
  return visits;
}

const executablePath = String(
  execFileSync("sh", ["-c", "command -v chromium-headless-shell chromium"]),
).split("\n")[0];
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-background-networking", "--no-proxy-server"],
});
const host = new Client(url);
await host.createGuest("Ada");
const pages = {
  home: [url, "a.choice"],
  invite: [(await host.createInvite()).url, ".seat-form .primary"],
};
for (const [name, [address = "", selector = ""]] of Object.entries(pages)) {
  const results = [];
  while (results.length < Number(rounds)) results.push(await visitTwice(address, selector));
  for (const [index, visit] of ["first", "later"].entries()) {
    const all = results.flatMap((visits) => visits[index] ?? []).sort((a, b) => a.time - b.time);
    const [least, median, most] = [0, all.length >> 1, -1].map((at) => all.at(at)?.time.toFixed());
    const { requests = 0, bytes = 0 } = all[0] ?? {};
    console.log(
      `${name}, ${visit} visit: ${median} ms (${least}–${most}), ${requests} requests, ${Math.round(bytes / 1000)} KB`,
    );
  }
}
await browser.close();
