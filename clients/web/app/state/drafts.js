// What has been entered in a form. It lasts as long as the tab, through a reload or a look at the rules.

import { playerId } from "./player.js";
import { recallInTab, rememberInTab } from "./storage.js";

/** @type {(form: string) => any} */
export function loadDraft(form) {
  const { owner, draft = {} } = recallInTab("drafts")?.[form] ?? {};
  // A visitor who has since become a guest is the same person.
  return !owner || owner === playerId() ? draft : {};
}

/** @type {(form: string, draft: object | undefined) => void} */
export const saveDraft = (form, draft) =>
  rememberInTab("drafts", {
    ...recallInTab("drafts"),
    [form]: draft && { owner: playerId(), draft },
  });

export const dropDrafts = () => rememberInTab("drafts", undefined);
