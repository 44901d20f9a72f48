// Where the app is, and the addresses of things in it.

import { boardId } from "../game/variations.js";
import { boot } from "./boot.js";

// The page's <base> is relative, and would drift as navigation changes the address.
const baseElement = document.querySelector("base");
if (baseElement) baseElement.href = document.baseURI;

/** The app's own address, with a proxy's path prefix if there is one. It ends in a slash. */
export const BASE = new URL(document.baseURI);

/** @param {string} roomId */
export const roomPath = (roomId) => `r/${roomId}`;

/** @param {import("../../public/client/noughts.js").Rules} rules */
export const leaderboardPath = (rules) => `./#/leaderboard/${boardId(rules)}`;

/**
 * The app's address for other devices. Unless the operator has named a public address, the one that
 * this browser used is a better guess than the one that the server listens on.
 */
export const PUBLIC_BASE = boot.publicUrl ? new URL(boot.publicUrl.replace(/\/*$/, "/")) : BASE;

/** @param {string} roomId */
export const linkInThisApp = (roomId) => new URL(roomPath(roomId), PUBLIC_BASE);

/** @param {import("../../public/client/noughts.js").Room} room */
export const linkToShare = ({ id, url }) => (boot.roomLink ? new URL(url) : linkInThisApp(id));

/**
 * The device code that the address ends with, if any. It is a secret, so it is moved out of sight, to
 * where only a reload of this page finds it.
 * @returns {string | undefined}
 */
export function takeDeviceCode() {
  const [, code] = location.hash.match(/^#device=(.*)/) ?? [];
  const address = location.pathname + location.search;
  if (code !== undefined) history.replaceState({ deviceCode: decoded(code) }, "", address);
  return history.state?.deviceCode;
}

export const dropDeviceCode = () => history.replaceState(null, "");

/**
 * The code in a text such as `[LINK]` or `My code is 7K2M9-QX4TD!`.
 * @param {string} text
 */
export function deviceCodeIn(text) {
  const rest = decoded(text).split("#device=").at(-1) ?? "";
  // Looking ahead finds those that overlap, as in `enter 7K2M9 QX4TD`.
  const shape = /(?:^|[^a-z\d])(?=([a-z\d]{5}[\s\p{Pd}]*[a-z\d]{5})(?![a-z\d]))/giu;
  const candidates = [...rest.matchAll(shape)].map(([, candidate = ""]) => candidate);
  // Ten letters of the words around it have the shape too, but seldom these signs.
  const likeness = (/** @type {string} */ candidate) =>
    [/\d/, /\w\p{Pd}\w/u, /^[^a-z]+$/].filter((sign) => sign.test(candidate)).length;
  const [best] = candidates.sort((a, b) => likeness(b) - likeness(a));
  // A code may also have been typed with gaps anywhere.
  return best ?? rest.replace(/[\s\p{Pd}]/gu, "").match(/^[a-z\d]{10}$/i)?.[0];
}

/** The player whose notice opened this address, if one did. That is taken out too. */
export function takeNoticedPlayer() {
  const [, id] = location.hash.match(/#player=(\w+)$/) ?? [];
  if (id) history.replaceState(null, "", location.href.replace(/#player=\w+$/, ""));
  return id;
}

/** @param {string} text From an address, which may be malformed. */
export function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {URL} link */
export const worksOnlyOnThisDevice = (link) =>
  /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/.test(link.hostname);
