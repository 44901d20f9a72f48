// What the gateway writes into the page, so that the first screen waits for no call.

import { t } from "../ui/words.js";

/** @import { PublicNames, Room } from "../../public/client/noughts.js" */

/**
 * @typedef {{ id: string, name: string }} CastMember
 * @typedef {CastMember & { level: "easy" | "medium" | "hard", description: string | null }} Computer Without a
 *   `description` of the operator's own, the catalogue has one.
 * @typedef {{ tag: string, name: string, direction: "ltr" | "rtl" }} Language
 */

/**
 * @typedef {object} Boot
 * @property {{ name: string, logo: string }} site `logo` is the name of an asset.
 * @property {string} language The best match for the browser's own.
 * @property {Language[]} languages
 * @property {Record<string, string>} assets The fingerprint of each, by name.
 * @property {CastMember[]} characters
 * @property {Computer[]} opponents
 * @property {string | null} publicUrl
 * @property {PublicNames} publicNames
 * @property {string[]} features Those that `--disable` has left on.
 * @property {boolean} privateRooms
 * @property {string | null} roomLink
 * @property {number} maxSpectators
 * @property {number} maxBoardSide
 * @property {Room} [room] The one whose link this page was opened by.
 */

/** @type {Boot} */
export const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");

/**
 * An address that browsers can cache for ever, since it changes with the content.
 * @param {string} name Such as `art/pip.svg`.
 */
export const asset = (name) =>
  boot.assets[name] ? `assets/${boot.assets[name]}/${name}` : encodeURI(name);

export const usesAliases = boot.publicNames !== "PUBLIC_NAMES_TYPED";

/** @param {"guests" | "invites" | "quick-match" | "leaderboard" | "coach"} feature */
export const hasFeature = (feature) => boot.features.includes(feature);

export const allowsSpectators = boot.maxSpectators > 0;

/** @param {Room} room */
export const isOpenToWatch = (room) => allowsSpectators && !room.private;

/** @param {Computer} opponent */
export const describeOpponent = ({ id, description }) =>
  description ?? t("opponent-description", { id });
