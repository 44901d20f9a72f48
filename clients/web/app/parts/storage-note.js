// Tells a player whose browser may erase them how to stay who they are.

import { playerId } from "../state/player.js";
import { mayBeErased } from "../state/storage.js";
import { html } from "../ui/render.js";
import { rich, t } from "../ui/words.js";

export function storageNote() {
  if (!mayBeErased || !playerId()) return undefined;
  const page = html("a", { href: "./#/player" }, t("player"));
  return html("p", { class: "note" }, rich("storage-may-be-erased", { page }));
}
