// Where a moderator enters their key.

import { field, heading } from "../app/ui/elements.js";
import { reasonOf } from "../app/ui/failures.js";
import { html } from "../app/ui/render.js";
import { Task } from "../app/ui/task.js";
import { t } from "../app/ui/words.js";
import { signIn } from "./session.js";

/** @type {import("./parts.js").Screen} */
export function signInScreen(_, signal) {
  let typed = "";
  /** @type {Task} */
  const signing = new Task(async () => {
    const key = typed.trim();
    // Any other text could not be sent as a header.
    if (!/^[!-~]+$/.test(key)) return (signing.problem = t("console-key-wrong"));
    await signIn(key).catch((error) => {
      if (!["TOKEN_INVALID", "NOT_ALLOWED"].includes(reasonOf(error))) throw error;
      signing.problem = t("console-key-wrong");
    });
  }, signal);

  return () => [
    html(
      "form",
      { class: "narrow card" },
      heading(t("console-sign-in")),
      html("p", {}, t("console-sign-in-detail")),
      // The field has no name, so no browser can put it into an address.
      field(t("console-key"), {
        type: "password",
        autocomplete: "current-password",
        value: typed,
        oninput: ({ target }) => (typed = target.value),
      }),
      signing.problemLine(),
      signing.button(t("console-sign-in"), { class: "primary" }),
    ),
  ];
}
