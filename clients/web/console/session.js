// The moderator's key. It is kept for this tab only, and sent only as a header.

import { BASE } from "../app/state/address.js";
import { onLanguageChange } from "../app/state/language.js";
import { recallInTab, rememberInTab } from "../app/state/storage.js";
import { noteReconnecting } from "../app/ui/messages.js";
import { redraw } from "../app/ui/render.js";
import { language } from "../app/ui/words.js";
import { Client } from "../public/client/noughts.js";

export const client = new Client(BASE, {
  token: session()?.key,
  onReconnecting: noteReconnecting,
  onTokenInvalid: signOut,
});
onLanguageChange(() => (client.language = language()));

/** @returns {{ key: string, isApiKey: boolean } | undefined} */
export function session() {
  return recallInTab("console");
}

/** @param {string} key Throws unless it may moderate. */
export async function signIn(key) {
  const [firstOnly, options] = [{ pageSize: 1 }, { token: key, patience: 0 }];
  await client.moderate("ListActions", firstOnly, options);
  const feed = client.call("ResultService/ListResults", firstOnly, options);
  rememberInTab("console", { key, isApiKey: await feed.then(Boolean, () => false) });
  client.token = key;
}

export function signOut() {
  rememberInTab("console", undefined);
  client.token = undefined;
  redraw();
}
