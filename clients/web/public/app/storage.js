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
export function recall(key) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(storage?.getItem(PREFIX + key) ?? "null") ?? undefined;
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
export function remember(key, value) {
  unstored.set(key, value);
  try {
    if (value === undefined) storage?.removeItem(PREFIX + key);
    else storage?.setItem(PREFIX + key, JSON.stringify(value));
    if (storage) unstored.delete(key);
  } catch {
    // The storage is full.
  }
}
