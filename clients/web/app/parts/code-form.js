// Where the code from another device is entered.

import { faultInCode, redeem } from "../state/devices.js";
import { field } from "../ui/elements.js";
import { focusAfterDrawing } from "../ui/focus.js";
import { html } from "../ui/render.js";
import { Task } from "../ui/task.js";
import { t } from "../ui/words.js";

/** @type {(signal: AbortSignal, onRedeemed?: () => void) => (whereToGetOne: string) => import("../ui/render.js").Description} */
export function codeForm(signal, onRedeemed) {
  let typed = "";
  const using = new Task(async () => {
    using.problem = faultInCode(typed) ?? "";
    if (using.problem) return focusAfterDrawing("[name=code]");
    await redeem(typed);
    typed = "";
    onRedeemed?.();
  }, signal);

  return (whereToGetOne) =>
    html(
      "form",
      { class: "carry" },
      html("p", {}, whereToGetOne),
      field(t("code-field"), {
        name: "code",
        value: typed,
        autocomplete: "off",
        autocapitalize: "characters",
        autocorrect: "off",
        spellcheck: "false",
        placeholder: "XXXXX-XXXXX",
        oninput: ({ target }) => ([typed, using.problem] = [target.value, ""]),
      }),
      using.problemLine(),
      using.button(t("code-use"), { class: "primary" }),
    );
}
