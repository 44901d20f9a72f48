// A link in a field, and the means to copy it.

import { field } from "../ui/elements.js";
import { html, redraw } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @type {(link: string, onCopy?: () => void) => { field(label: string): import("../ui/render.js").Description, outcome(): import("../ui/render.js").Description, copy(): Promise<void> }} */
export function copyableLink(link, onCopy = () => {}) {
  /** @type {HTMLInputElement | undefined} */
  let input;
  /** @type {boolean | undefined} */
  let isCopied;

  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      isCopied = true;
    } catch {
      // Over plain HTTP there is no `navigator.clipboard`, and the older way still works.
      input?.focus();
      input?.select();
      isCopied = document.execCommand("copy");
    }
    if (isCopied) onCopy();
    redraw();
  }

  return {
    copy,
    field: (label) =>
      field(label, {
        readonly: true,
        dir: "ltr",
        value: link,
        oncreate: (element) => (input = element),
        onfocus: () => input?.select(),
        oncopy: onCopy,
      }),
    outcome: () =>
      html(
        "p",
        { class: "outcome", role: "status" },
        isCopied !== undefined && t(isCopied ? "link-copied" : "link-selected"),
      ),
  };
}
