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
  else if (error.metadata.message_id) return withTraceId(error);
  else if (!error.isRefusal) return t("failure-unreachable");
  return t("failure-unknown");
}

/**
 * An operator finds the cause of the server's own fault by its trace's id.
 * @param {NoughtsError} error
 */
function withTraceId({ message, code, metadata: { trace_id: id } }) {
  const isTheServersFault = ["unavailable", "data_loss"].includes(code);
  return id && isTheServersFault ? `${message} ${t("failure-trace", { id })}` : message;
}
