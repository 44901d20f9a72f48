// What to make of something that was thrown.

import { NoughtsError } from "../client/noughts.js";

/**
 * The API's reason, such as `ROOM_FULL`. Empty for anything else.
 * @param {unknown} error
 */
export const reasonOf = (error) => (error instanceof NoughtsError ? error.reason : "");

/**
 * The sentence to show for a failure. One that is not the API's is a bug, so it is also reported.
 * @param {unknown} error
 */
export function explain(error) {
  if (reasonOf(error) === "TOO_MANY_OFFERS") return "You have asked three times. That is plenty!";
  if (error instanceof NoughtsError) return error.message;
  reportError(error);
  return "Something went wrong. Reloading the page may help.";
}
