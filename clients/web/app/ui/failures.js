// What to make of something that was thrown.

import { NoughtsError } from "../../public/client/noughts.js";
import { t } from "./words.js";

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
  if (!(error instanceof NoughtsError)) reportError(error);
  // Only a message from the server's catalogue is in the player's language.
  else if (error.metadata.message_id) return error.message;
  else if (!error.isRefusal) return t("failure-unreachable");
  return t("failure-unknown");
}
