// A room's link, to copy, share or scan.

import { worksOnlyOnThisDevice } from "../app/address.js";
import { html } from "../app/dom.js";
import { copyableLink } from "./copyable-link.js";

/**
 * @param {URL} link
 * @param {{ element: HTMLElement, offer: () => void }} [next] What to offer once the link has been
 *   copied or shared.
 */
export function sharePanel(link, next) {
  const { field, outcome, copy } = copyableLink(link.href);
  field.addEventListener("copy", () => next?.offer());

  async function copyAndOffer() {
    if (await copy()) next?.offer();
  }

  async function share() {
    try {
      await navigator.share({ title: "Noughts", url: link.href });
      next?.offer();
    } catch (error) {
      const wasDismissed = error instanceof DOMException && error.name === "AbortError";
      if (!wasDismissed) await copyAndOffer();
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
        html("button", { class: "primary", onclick: copyAndOffer }, "Copy link"),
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
