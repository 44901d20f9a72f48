// Lengths of time, as they are shown. All are given in milliseconds.

import { language, t } from "../ui/words.js";

/** Below this a clock shows tenths. */
export const LITTLE_TIME = 10_000;

/** @param {number} seconds */
const split = (seconds) => ({
  hours: Math.floor(seconds / 3600),
  minutes: Math.floor(seconds / 60) % 60,
  seconds: seconds % 60,
});

/**
 * In the largest unit that makes a whole number, as the message `duration` takes it.
 * @param {number} milliseconds
 */
export function inOneUnit(milliseconds) {
  const seconds = milliseconds / 1000;
  if (seconds % 60 !== 0) return { unit: "seconds", count: seconds };
  return seconds % 3600
    ? { unit: "minutes", count: seconds / 60 }
    : { unit: "hours", count: seconds / 3600 };
}

/**
 * Such as `0:07` or `1:00:00`, rounded down.
 * @param {number} milliseconds
 */
export function stopwatch(milliseconds) {
  const { hours, minutes, seconds } = split(Math.floor(milliseconds / 1000));
  const twoDigits = (/** @type {number} */ count) => String(count).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds)}`;
}

/**
 * Such as `2:59` or `9.4`. It rounds up, so it shows nought only when nothing is left.
 * @param {number} milliseconds
 */
export function clockFace(milliseconds) {
  const tenths = Math.ceil(milliseconds / 100);
  if (tenths * 100 < LITTLE_TIME)
    return (tenths / 10).toLocaleString(language(), { minimumFractionDigits: 1 });
  return stopwatch(Math.ceil(milliseconds / 1000) * 1000);
}

/**
 * In its two largest units, such as `1d 23h`. It rounds up, so it never shows a wait as over.
 * @param {number} milliseconds
 */
export function countdown(milliseconds) {
  const { hours, minutes, seconds } = split(Math.ceil(milliseconds / 1000));
  if (hours >= 24) return t("countdown-days", { days: Math.floor(hours / 24), hours: hours % 24 });
  if (hours > 0) return t("countdown-hours", { hours, minutes });
  return t(minutes > 0 ? "countdown-minutes" : "countdown-seconds", { minutes, seconds });
}

/**
 * Rounded up to minutes, hours or days.
 * @param {number} milliseconds
 */
export function roughly(milliseconds) {
  const minutes = Math.ceil(milliseconds / 60_000);
  const hours = Math.ceil(minutes / 60);
  if (minutes <= 120) return { unit: "minutes", count: minutes };
  return hours <= 48
    ? { unit: "hours", count: hours }
    : { unit: "days", count: Math.ceil(hours / 24) };
}
