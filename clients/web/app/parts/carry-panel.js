// Shows the code that carries a player to another device.

import { stopwatch } from "../game/durations.js";
import { worksOnlyOnThisDevice } from "../state/address.js";
import { noteOwnCode } from "../state/devices.js";
import { client } from "../state/player.js";
import { buttons, hint } from "../ui/elements.js";
import { focusAfterDrawing } from "../ui/focus.js";
import { html, redraw, redrawIn, svg } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { pause } from "../ui/time.js";
import { t } from "../ui/words.js";
import { copyableLink } from "./copyable-link.js";

/** @import { DeviceCode } from "../../public/client/noughts.js" */

/**
 * @typedef {DeviceCode & { expiry: number, isSpent?: boolean, link: ReturnType<typeof copyableLink> }} ShownCode
 *   `expiry` is by `performance.now()`.
 */

/** In squares, as scanners need. */
const QR_MARGIN = 4;
const POLL_INTERVAL = 3_000;

/**
 * A code is made only on request, since each one ends the last.
 * @param {URL} linkBase Where the other device is to land.
 * @param {AbortSignal} signal
 */
export function carryPanel(linkBase, signal) {
  /** @type {ShownCode | undefined} */
  let shown;

  const making = new Task(async () => {
    // Not by a stream's time, which can be ahead of the clock that codes expire by.
    const [made, { serverTime }] = await Promise.all([
      client.createDeviceCode({ linkBase: linkBase.href, signal }),
      client.getServerInfo({ signal }),
    ]);
    const expiry = performance.now() + Date.parse(made.expireTime) - Date.parse(serverTime);
    shown = { ...made, expiry, link: copyableLink(made.url) };
    noteOwnCode(made);
    focusAfterDrawing(".device-code");
    awaitUse(shown);
  }, signal);

  /** @param {ShownCode} code */
  async function awaitUse(code) {
    const isLive = () => shown === code && !signal.aborted && performance.now() < code.expiry;
    while (isLive() && !code.isSpent) {
      await pause(POLL_INTERVAL, signal);
      const me = await client.getMe({ signal, patience: 0 }).catch(() => undefined);
      if (me && isLive() && !making.isBusy)
        code.isSpent = me.deviceCodeExpireTime !== code.expireTime;
    }
    redraw();
  }

  return () => {
    const left = (shown?.expiry ?? 0) - performance.now();
    const isLive = left > 0 && !shown?.isSpent;
    const ending = shown && !isLive && t(shown.isSpent ? "carry-spent" : "carry-expired");
    return html(
      "div",
      { class: "carry" },
      html("p", {}, t("carry-how")),
      shown && isLive && liveCode(shown, left),
      html("p", { class: "outcome", role: "status" }, ending),
      making.problemLine(),
      buttons(
        making.button(t(shown ? "carry-get-new-code" : "carry-get-code"), {
          "data-spare-focus": ending && "first",
        }),
      ),
    );
  };
}

/** @type {(shown: ShownCode, left: number) => import("../ui/render.js").Description} */
function liveCode({ code, url, qrCode, link }, left) {
  redrawIn((left % 1000) + 1);
  return html(
    "div",
    { class: "carry", key: code },
    html(
      "p",
      { class: "note" },
      html("strong", {}, t("carry-secret")),
      " ",
      t("carry-secret-detail"),
    ),
    html("p", { class: "device-code", tabindex: -1, translate: "no" }, code),
    html("p", { class: "hint", role: "timer" }, t("carry-time-left", { time: stopwatch(left) })),
    qrDrawing(qrCode),
    link.field(t("carry-link")),
    worksOnlyOnThisDevice(new URL(url)) && hint(t("carry-local-only")),
    buttons(html("button", { class: "primary", onclick: link.copy }, t("carry-copy"))),
    link.outcome(),
  );
}

/**
 * Drawn here, since asking the server for a picture would put the code in its logs.
 * @param {string[]} rows
 */
function qrDrawing(rows) {
  const side = rows.length + 2 * QR_MARGIN;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/#+/g)].map(({ index: x, 0: { length } }) => `M${x} ${y}h${length}v1H${x}z`),
  );
  const viewBox = `${-QR_MARGIN} ${-QR_MARGIN} ${side} ${side}`;
  const attributes = { class: "qr", viewBox, role: "img", "aria-label": t("carry-qr-code") };
  return svg("svg", attributes, svg("path", { d: runs.join("") }));
}
