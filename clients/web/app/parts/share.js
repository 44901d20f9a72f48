// A room's link, to copy, share or scan.

import { worksOnlyOnThisDevice } from "../state/address.js";
import { boot } from "../state/boot.js";
import { buttons } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { rich, t } from "../ui/words.js";
import { copyableLink } from "./copyable-link.js";

/**
 * @param {URL} link
 * @param {ReturnType<typeof import("./push-panel.js").pushOffer>} [next] What to offer once the link
 *   has been copied or shared.
 */
export function sharePanel(link, next) {
  const { field, outcome, copy } = copyableLink(link.href, next?.offer);

  async function share() {
    try {
      await navigator.share({ title: boot.site.name, url: link.href });
      next?.offer();
    } catch (error) {
      const wasDismissed = error instanceof DOMException && error.name === "AbortError";
      if (!wasDismissed) await copy();
    }
  }

  return () =>
    html(
      "div",
      { class: "share" },
      html(
        "div",
        { class: "share-link" },
        field(t("share-link")),
        buttons(
          html("button", { class: "primary", onclick: copy }, t("share-copy")),
          "share" in navigator && html("button", { onclick: share }, t("share")),
        ),
        outcome(),
        next?.panel(),
      ),
      html("img", {
        class: "qr",
        loading: "lazy",
        src: `qr.svg?${new URLSearchParams({ link: link.href })}`,
        alt: t("share-qr-code"),
        width: 200,
        height: 200,
      }),
      worksOnlyOnThisDevice(link) && loopbackAdvice(),
    );
}

function loopbackAdvice() {
  const code = (/** @type {string} */ text) => html("code", { translate: "no" }, text);
  const command = code("noughts --listen 0.0.0.0:8080 --public-url http://ADDRESS:8080");
  return html(
    "p",
    { class: "note" },
    html("strong", {}, t("share-local-only")),
    " ",
    rich("share-local-advice", { command, address: code("ADDRESS") }),
  );
}
