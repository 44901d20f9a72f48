/**
 * To three significant digits, but never short of a whole number.
 * @param {number} value
 */
export const number = (value) =>
  value.toLocaleString(
    "en",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );

/** @type {(value: number, unit: string) => string} */
export const quantity = (value, unit) => `${number(value)}${unit === "%" ? "" : " "}${unit}`;
