// The choice of game in a new room's form. It is folded away, so classic takes no extra tap.

import { boardId, CLASSIC, gameName, PRESETS } from "../game/variations.js";
import { boot } from "../state/boot.js";
import { choiceSummary, field, hint, option, switchOption } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";
import { gameSummary } from "./game-summary.js";

/** @import { Rules } from "../../public/client/noughts.js" */
/** @import { Entries, Fault, SeatForm } from "./seat-form.js" */

const SHORTEST = 3;
const OWN_SIZE = "own";
const USUAL_SIZES = { width: "5", height: "5", line: "4" };

/** @type {(rules: Rules) => Entries} What a form has when these rules are chosen. */
export function entriesOfGame(rules) {
  if (PRESETS.some((preset) => boardId(preset) === boardId(rules))) return { game: boardId(rules) };
  return {
    game: OWN_SIZE,
    width: `${rules.width}`,
    height: `${rules.height}`,
    line: `${rules.lineLength}`,
    gravity: rules.gravity === true,
  };
}

/**
 * @param {SeatForm} form
 * @param {{ offersStarter?: boolean }} [options]
 */
export function rulesFields(form, { offersStarter = true } = {}) {
  const preset = () =>
    PRESETS.find((rules) => boardId(rules) === form.text("game", boardId(CLASSIC)));
  const size = (/** @type {keyof USUAL_SIZES} */ name) =>
    Number(form.text(name, USUAL_SIZES[name]));
  const hasGravity = () => form.entries.gravity === true;
  const isLoserFirst = () => form.entries.loserFirst === true;

  /** @returns {Rules} */
  function take() {
    const rules = preset() ?? {
      width: size("width"),
      height: size("height"),
      lineLength: size("line"),
      ...(hasGravity() && { gravity: true }),
    };
    return isLoserFirst() ? { ...rules, starter: "STARTER_LOSER" } : rules;
  }

  /** @type {(field: keyof USUAL_SIZES, id: string, max: number) => Fault | undefined} */
  function faultIn(field, id, max) {
    const value = size(field);
    if (Number.isInteger(value) && value >= SHORTEST && value <= max) return undefined;
    return { field, message: t(id, { min: SHORTEST, max }) };
  }

  const findFault = () =>
    preset()
      ? undefined
      : (faultIn("width", "form-width-fault", boot.maxBoardSide) ??
        faultIn("height", "form-height-fault", boot.maxBoardSide) ??
        faultIn("line", "form-line-fault", Math.max(size("width"), size("height"))));

  /** @type {(name: keyof USUAL_SIZES, label: string) => import("../ui/render.js").Description} */
  const sizeField = (name, label) =>
    field(label, {
      type: "number",
      inputmode: "numeric",
      min: SHORTEST,
      max: boot.maxBoardSide,
      ...form.input(name, USUAL_SIZES[name]),
    });

  const sizeFields = () =>
    html(
      "div",
      { class: "sizes" },
      sizeField("width", t("form-width")),
      sizeField("height", t("form-height")),
      sizeField("line", t("form-line")),
      form.faultLine("width", "height", "line"),
      hint(t("form-sizes", { min: SHORTEST, max: boot.maxBoardSide })),
    );

  const view = () =>
    html(
      "details",
      { class: "game-choice" },
      choiceSummary("form-game-chosen", findFault() ? t("form-own-size") : gameName(take())),
      html(
        "fieldset",
        { "aria-label": t("form-game") },
        PRESETS.map((rules) =>
          option(form.radio("game", boardId(rules), rules === preset()), gameSummary(rules)),
        ),
        option(form.radio("game", OWN_SIZE, !preset()), html("b", {}, t("form-own-size"))),
      ),
      !preset() && sizeFields(),
      !preset() &&
        switchOption(t("form-gravity"), t("form-gravity-detail"), hasGravity(), (gravity) =>
          form.enter({ gravity }),
        ),
      offersStarter &&
        switchOption(
          t("form-loser-first"),
          t("form-loser-first-detail"),
          isLoserFirst(),
          (loserFirst) => form.enter({ loserFirst }),
        ),
    );

  return { view, findFault, take };
}
