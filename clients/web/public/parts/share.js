// A room's link, to copy, share or scan.

import { worksOnlyOnThisDevice } from "../app/address.js";
import { html, setText } from "../app/dom.js";

/**
 * @param {URL} link
 * @param {{ element: HTMLElement, offer: () => void }} [next] What to offer once the link has been
 *   copied or shared.
 */
export function sharePanel(link, next) {
  const field = html("input", {
    type: "text",
    readonly: true,
    value: link.href,
    onfocus: () => field.select(),
    oncopy: next?.offer,
  });
  const outcome = html("p", { class: "outcome", role: "status" });

  async function copy() {
    if (await copyLink(field, outcome)) next?.offer();
  }

  async function share() {
    try {
      await navigator.share({ title: "Noughts", url: link.href });
      next?.offer();
    } catch (error) {
      const wasDismissed = error instanceof DOMException && error.name === "AbortError";
      if (!wasDismissed) await copy();
    }
  }

  return html(
    "div",
    { class: "share" },
    html(
      "div",
      { class: "share-link" },
      html("label", { class: "field" }, "Link to this room", field),
      html(
        "div",
        { class: "buttons" },
        html("button", { class: "primary", onclick: copy }, "Copy link"),
        "share" in navigator && html("button", { onclick: share }, "Share"),
      ),
      outcome,
      next?.element,
    ),
    html("img", {
      class: "qr",
      loading: "lazy",
      src: `qr.svg?${new URLSearchParams({ link: link.href })}`,
      alt: "The link as a QR code",
      width: 200,
      height: 200,
    }),
    worksOnlyOnThisDevice(link) && loopbackAdvice(),
  );
}

/**
 * Says in `outcome` how it went. False if copying is left to the person.
 * @type {(field: HTMLInputElement, outcome: HTMLElement) => Promise<boolean>}
 */
export async function copyLink(field, outcome) {
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // Over plain HTTP there is no `navigator.clipboard`, and the older way still works.
    field.focus();
    field.select();
    isCopied = document.execCommand("copy");
  }
  setText(outcome, isCopied ? "Link copied." : "The link is selected: copy it.");
  return isCopied;
}

const loopbackAdvice = () =>
  html(
    "p",
    { class: "note" },
    html("strong", {}, "This link works only on this computer. "),
    "To let a friend in, start the server with ",
    html("code", {}, "noughts --listen 0.0.0.0:8080"),
    " and open it by this machine’s network address. If it has a public address, give that with ",
    html("code", {}, "--public-url"),
    ".",
  );
