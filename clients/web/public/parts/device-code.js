// The code that carries a player to another device: showing one, and entering one.

import { worksOnlyOnThisDevice } from "../app/address.js";
import { redeem } from "../app/devices.js";
import { disclosure, fill, html, setText, svg } from "../app/dom.js";
import { stopwatch } from "../app/durations.js";
import { announce } from "../app/messages.js";
import { client } from "../app/player.js";
import { every } from "../app/time.js";
import { action } from "./action.js";
import { copyableLink } from "./copyable-link.js";

/** @import { DeviceCode } from "../client/noughts.js" */

export const HOW_TO_GET_A_CODE =
  "On the device that has your games, open Your player and get a code.";

/** In squares, as scanners need. */
const QR_MARGIN = 4;

/**
 * For a room, to which the code's link leads back.
 * @type {(roomLink: URL, signal: AbortSignal) => HTMLElement}
 */
export const carryDisclosure = (roomLink, signal) =>
  disclosure("Continue on another device", carryPanel(roomLink, signal));

/**
 * A code is made only on request, since each one ends the last.
 * @param {URL} linkBase Where the other device is to land.
 * @param {AbortSignal} signal
 */
export function carryPanel(linkBase, signal) {
  const shown = html("div", { class: "carry", hidden: true });
  const timer = html("p", { class: "hint", role: "timer" });
  const { button, problem } = action("Get a code", getCode, signal);
  /** @type {number | undefined} By `performance.now()`, while a code is shown. */
  let expiry;

  async function getCode() {
    // Not by a stream's time, which can be ahead of the clock that codes expire by.
    const [made, { serverTime }] = await Promise.all([
      client.createDeviceCode({ linkBase: linkBase.href, signal }),
      client.getServerInfo({ signal }),
    ]);
    const code = html("p", { class: "device-code", tabindex: -1, translate: "no" }, made.code);
    expiry = performance.now() + Date.parse(made.expireTime) - Date.parse(serverTime);
    fill(shown, secrecyNote(), code, timer, ...linkAndPicture(made));
    shown.hidden = false;
    setText(button, "Get a new code");
    tick();
    code.focus();
  }

  function tick() {
    if (expiry === undefined) return;
    const left = expiry - performance.now();
    if (left > 0) return setText(timer, `Good for one use, within ${stopwatch(left)}.`);
    expiry = undefined;
    const hadFocus = shown.contains(document.activeElement);
    fill(shown, html("p", { class: "note" }, "That code has expired."));
    announce("That code has expired.");
    if (hadFocus) button.focus();
  }

  every(500, signal, tick);
  return html(
    "div",
    { class: "carry" },
    html(
      "p",
      {},
      "A code takes your name and games to another device or browser, such as your usual one if you are in a chat app’s. It is good for ten minutes and one use, and this device goes on working too.",
    ),
    shown,
    problem,
    html("div", { class: "buttons" }, button),
  );
}

const secrecyNote = () =>
  html(
    "p",
    { class: "note" },
    html("strong", {}, "Whoever has this code or its link becomes you. "),
    "Show it to nobody. On the other device, scan it, open the link, or enter it under Your player.",
  );

/** @param {DeviceCode} made */
function linkAndPicture({ url, qrCode }) {
  const { field, outcome, copy } = copyableLink(url);
  return [
    qrDrawing(qrCode),
    html("label", { class: "field" }, "Your private link", field),
    worksOnlyOnThisDevice(new URL(url)) &&
      html("p", { class: "hint" }, "This link works only in browsers on this computer."),
    html(
      "div",
      { class: "buttons" },
      html("button", { class: "primary", onclick: copy }, "Copy private link"),
    ),
    outcome,
  ];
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
  const attributes = {
    class: "qr",
    viewBox,
    role: "img",
    "aria-label": "Your private link as a QR code",
  };
  return svg("svg", attributes, svg("path", { d: runs.join("") }));
}

/**
 * @param {string} text Says where to get a code.
 * @param {AbortSignal} signal
 * @param {() => void} [onRedeemed]
 */
export function codeForm(text, signal, onRedeemed) {
  const field = html("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "characters",
    autocorrect: "off",
    spellcheck: "false",
    placeholder: "XXXXX-XXXXX",
  });
  const { button, problem } = action("Use code", use, signal, "primary");

  async function use() {
    if (field.value.trim() === "") {
      setText(problem, "Enter the code that your other device shows.");
      field.focus();
    } else {
      await redeem(field.value);
      field.value = "";
      onRedeemed?.();
    }
  }

  return html(
    "form",
    { class: "carry" },
    html("p", {}, text),
    html("label", { class: "field" }, "Code or link", field),
    problem,
    button,
  );
}
