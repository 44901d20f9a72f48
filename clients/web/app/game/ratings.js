// Ratings in words.

import { t } from "../ui/words.js";

/** @import { RatingChange } from "../../public/client/noughts.js" */

/** @type {(rating: number, provisional?: boolean) => string} */
export const ratingText = (rating, provisional) => `${Math.round(rating)}${provisional ? "?" : ""}`;

/**
 * Such as `1500 → 1742? (+242)`.
 * @param {RatingChange} change
 */
export function changeText({ oldRating, newRating, provisional }) {
  // Of the rounded numbers, so that it adds up.
  const gain = Math.round(newRating) - Math.round(oldRating);
  const signed = `${gain < 0 ? "−" : "+"}${Math.abs(gain)}`;
  return `${ratingText(oldRating)} → ${ratingText(newRating, provisional)} (${signed})`;
}

/**
 * For a screen reader, which may skip arrows and question marks.
 * @param {RatingChange} change
 */
export const ownChangeInWords = ({ oldRating, newRating, provisional = false }) =>
  t("rating-spoken", { old: ratingText(oldRating), new: ratingText(newRating), provisional });
