// Lengths of time, as they are shown. All are given in milliseconds.

/** Below this a clock shows tenths. */
export const LITTLE_TIME = 10_000;

/** @param {number} seconds */
const split = (seconds) => ({
  hours: Math.floor(seconds / 3600),
  minutes: Math.floor(seconds / 60) % 60,
  seconds: seconds % 60,
});

/**
 * Exactly, such as `3 min` or `1 h 30 min`.
 * @param {number} milliseconds
 */
export function inWords(milliseconds) {
  const { hours, minutes } = split(milliseconds / 1000);
  const seconds = (milliseconds % 60_000) / 1000;
  const parts = [hours && `${hours} h`, minutes && `${minutes} min`, seconds && `${seconds} s`];
  return (parts.filter(Boolean).join(" ") || "0 s").replaceAll(" ", "\u00a0");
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
  if (tenths * 100 < LITTLE_TIME) return (tenths / 10).toFixed(1);
  return stopwatch(Math.ceil(milliseconds / 1000) * 1000);
}

/**
 * In its two largest units, such as `1d 23h`. It rounds up, so it never shows a wait as over.
 * @param {number} milliseconds
 */
export function countdown(milliseconds) {
  const { hours, minutes, seconds } = split(Math.ceil(milliseconds / 1000));
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours > 0) return `${hours}h ${minutes}m`;
  return minutes > 0 ? `${minutes}m ${seconds}s` : `${seconds}s`;
}

/**
 * Such as `10 minutes` or `2 days`, rounded up.
 * @param {number} milliseconds
 */
export function roughly(milliseconds) {
  const minutes = Math.ceil(milliseconds / 60_000);
  if (minutes <= 120) return minutes === 1 ? "a minute" : `${minutes} minutes`;
  const hours = Math.ceil(minutes / 60);
  return hours <= 48 ? `${hours} hours` : `${Math.ceil(hours / 24)} days`;
}
