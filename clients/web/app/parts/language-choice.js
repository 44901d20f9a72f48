// The choice of the page's language.

import { boot } from "../state/boot.js";
import { chooseLanguage } from "../state/language.js";
import { awaiting, toast } from "../ui/messages.js";
import { html, svg } from "../ui/render.js";
import { language, t } from "../ui/words.js";

const GLOBE = "M2 12a10 10 0 1 0 20 0a10 10 0 1 0-20 0h20M12 2c-6 6-6 14 0 20c6-6 6-14 0-20";

/** The device's own list opens from a picture, which needs no language to be understood. */
export function languageChoice() {
  /** @param {{ target: HTMLSelectElement }} event */
  async function onchange({ target }) {
    await awaiting(chooseLanguage(target.value)).catch(() => toast(t("failure-unreachable")));
    target.value = language();
  }

  return html(
    "span",
    { class: "language" },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: GLOBE })),
    html(
      "select",
      { "aria-label": t("language"), value: language(), onchange },
      boot.languages.map(({ tag, name }) => html("option", { value: tag, lang: tag }, name)),
    ),
  );
}
