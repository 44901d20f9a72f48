// A link in a field, and the means to copy it.

import { html, setText } from "../app/dom.js";

/** @param {string} link */
export function copyableLink(link) {
  const onfocus = () => field.select();
  const field = html("input", { type: "text", readonly: true, value: link, onfocus });
  const outcome = html("p", { class: "outcome", role: "status" });

  /** Says in `outcome` how it went. False if copying is left to the person. */
  async function copy() {
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      // Over plain HTTP there is no `navigator.clipboard`, and the older way still works.
      field.focus();
      field.select();
      isCopied = document.execCommand("copy");
    }
    setText(outcome, isCopied ? "Link copied." : "The link is selected: copy it.");
    return isCopied;
  }

  return { field, outcome, copy };
}
