// What the browser remembers. A chat app's own browser may refuse to remember anything.

import { BASE } from "./address.js";

/** Two servers behind one proxy share an origin, and must not share a player. */
const PREFIX = `noughts:${BASE.pathname}:`;

/** @param {"localStorage" | "sessionStorage"} kind */
function usable(kind) {
  try {
    const storage = window[kind];
    storage.setItem(`${PREFIX}probe`, "1");
    storage.removeItem(`${PREFIX}probe`);
    return storage;
  } catch {
    return undefined;
  }
}

const lasting = usable("localStorage");
const storage = lasting ?? usable("sessionStorage");
/** @type {Map<string, unknown>} What could not be stored lasts as long as the page. */
const unstored = new Map();

/** Whether everything so far will still be there on the next visit. */
export const canRemember = () => lasting !== undefined && unstored.size === 0;

/** @type {(key: string) => any} */
export const recall = (key) => read(storage, key);

/** @type {(from: Storage | undefined, key: string) => any} */
function read(from, key) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(from?.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} start */
export function keysThatStart(start) {
  const stored = Object.keys(storage ?? {}).filter((key) => key.startsWith(PREFIX));
  const keys = new Set([...stored.map((key) => key.slice(PREFIX.length)), ...unstored.keys()]);
  return [...keys].filter((key) => key.startsWith(start));
}

/**
 * Undefined removes it.
 * @type {(key: string, value: unknown) => void}
 */
export const remember = (key, value) => write(storage, key, value);

/** @type {(to: Storage | undefined, key: string, value: unknown) => void} */
function write(to, key, value) {
  unstored.set(key, value);
  try {
    if (value === undefined) to?.removeItem(PREFIX + key);
    else to?.setItem(PREFIX + key, JSON.stringify(value));
    if (to) unstored.delete(key);
  } catch {
    // The storage is full.
  }
}

const tabStorage = usable("sessionStorage");

/** @type {(key: string) => any} */
export const recallInTab = (key) => read(tabStorage, `tab:${key}`);

/** @type {(key: string, value: unknown) => void} */
export function rememberInTab(key, value) {
  write(tabStorage, `tab:${key}`, value);
}

/** Asks the browser not to erase the storage to make room. Some do so anyway: see {@link mayBeErased}. */
export async function askToKeepStorage() {
  await navigator.storage?.persist?.().catch(() => {});
}

/** Safari erases a site's storage after seven days without a visit, unless it is on the Home Screen. */
export const mayBeErased =
  navigator.vendor.startsWith("Apple") && !matchMedia("(display-mode: standalone)").matches;
