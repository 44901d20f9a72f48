// The page's language: the player's choice on this device, or else the browser's.

import { redraw } from "../ui/render.js";
import { language, useCatalogue } from "../ui/words.js";
import { asset, boot } from "./boot.js";
import { recall, remember } from "./storage.js";

const changes = new EventTarget();
let folder = "";

const wanted = () =>
  boot.languages.find(({ tag }) => tag === recall("language"))?.tag ?? boot.language;

/** @param {() => void} listener */
export const onLanguageChange = (listener) => changes.addEventListener("change", listener);

/**
 * It throws if the catalogue does not arrive.
 * @param {"words" | "console/words"} catalogues
 */
export async function startLanguage(catalogues) {
  folder = catalogues;
  await load(wanted());
  addEventListener("storage", () => wanted() === language() || load(wanted()).catch(() => {}));
}

/** @param {string} tag */
export async function chooseLanguage(tag) {
  const before = recall("language");
  remember("language", tag);
  try {
    // After an upgrade this page's catalogues are gone, and only a new page has the new ones.
    if (!(await load(tag, { mayBeGone: true }))) location.reload();
  } catch (error) {
    remember("language", before);
    throw error;
  }
}

/** @type {(tag: string, options?: { mayBeGone?: boolean }) => Promise<boolean>} */
async function load(tag, { mayBeGone = false } = {}) {
  const response = await fetch(asset(`${folder}/${tag}.json`));
  if (mayBeGone && response.status === 404) return false;
  const catalogue = await response.json();
  if (tag !== wanted()) return true;
  useCatalogue(tag, catalogue);
  document.documentElement.lang = tag;
  document.documentElement.dir = boot.languages.find((it) => it.tag === tag)?.direction ?? "ltr";
  changes.dispatchEvent(new Event("change"));
  redraw();
  return true;
}
