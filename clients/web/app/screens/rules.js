// The rules, and how to play well.

import { boardName, CLASSIC, GRAVITY, PRESETS, ULTIMATE, VANISHING } from "../game/variations.js";
import { boardPicture } from "../parts/board.js";
import { gameSummary } from "../parts/game-summary.js";
import { hasFeature } from "../state/boot.js";
import { heading, hint } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @import { Rules } from "../../public/client/noughts.js" */
/** @import { Child, Description } from "../ui/render.js" */

/**
 * @typedef {import("../parts/board.js").Scene & { id: string }} Lesson Its message is the title, and
 *   has the attributes `text` and `picture`.
 */

/** @type {Lesson[]} */
const RULES = [
  { id: "lesson-line", board: "XO..XO..X", line: [0, 4, 8] },
  { id: "lesson-draw", board: "XOXXOOOXX" },
];

/** @type {Lesson[]} */
const TIPS = [
  { id: "lesson-center", board: "O...X....", latest: { square: 4 } },
  { id: "lesson-win-first", board: "XX.OO....", latest: { square: 2 } },
  { id: "lesson-fork", board: "X.O.O.X.X", latest: { square: 6 } },
  { id: "lesson-perfect", board: "XXOOOXXOX" },
];

/** @type {(marks: Record<number, string>) => string} */
const ultimateBoard = (marks) => Array.from({ length: 81 }, (_, at) => marks[at] ?? ".").join("");

/** @type {[Rules, Lesson[]][]} The games that a sentence does not explain. */
const OTHER_GAMES = [
  [
    GRAVITY,
    [
      {
        id: "lesson-gravity",
        board: ["....X..", "...XO..", "..XOX..", ".XOOO.X"].join("").padStart(42, "."),
        line: [18, 24, 30, 36],
      },
    ],
  ],
  [
    ULTIMATE,
    [
      {
        id: "lesson-ultimate-send",
        board: ultimateBoard({ 32: "X" }),
        latest: { square: 32 },
        playableSquares: [6],
      },
      {
        id: "lesson-ultimate-win",
        board: ultimateBoard({}),
        smallBoards: "XO..XO..X",
        line: [0, 40, 80],
      },
    ],
  ],
  [VANISHING, [{ id: "lesson-vanish", board: "XO..XOOX.", fading: 0 }]],
];

/** Ids of messages that are a title, with the attribute `text`. */
const MISTAKES = [
  "slip-no-block",
  "slip-no-win",
  "slip-edge",
  "slip-corner-reply",
  "slip-center-reply",
  "slip-opposite-corners",
];
const WITH_OTHERS = [
  hasFeature("invites") && "about-links",
  hasFeature("quick-match") && "about-strangers",
  "about-clocks",
  "about-draws",
  hasFeature("quick-match") && "about-ratings",
].filter((id) => id !== false);

/** @type {import("../state/router.js").Screen} */
export const rulesScreen = () => ({
  title: t("rules"),
  content: html(
    "div",
    { class: "rules" },
    heading(t("rules")),
    section(t("rules-how-to-play"), lessons(CLASSIC, RULES)),
    section(
      t("rules-variations"),
      html(
        "div",
        { class: "card variations" },
        PRESETS.filter((rules) => rules !== CLASSIC).map(gameSummary),
        hint(t("rules-variations-detail")),
      ),
    ),
    section(t("rules-how-to-win"), lessons(CLASSIC, TIPS)),
    section(t("rules-mistakes"), html("ul", { class: "card" }, MISTAKES.map(mistake))),
    OTHER_GAMES.map(([rules, its]) => section(boardName(rules), lessons(rules, its))),
    WITH_OTHERS.map((id) => section(t(id), html("p", { class: "card" }, t(`${id}.text`)))),
  ),
});

/** @type {(title: string, content: Child) => Description} */
const section = (title, content) => html("section", {}, html("h2", {}, title), content);

/** @param {string} id */
const mistake = (id) => html("li", {}, html("b", {}, t(id)), " ", t(`${id}.text`));

/** @type {(rules: Rules, list: Lesson[]) => Description} */
const lessons = (rules, list) =>
  html(
    "div",
    { class: "lessons" },
    list.map((it) => lesson(rules, it)),
  );

/** @type {(rules: Rules, lesson: Lesson) => Description} */
const lesson = (rules, { id, ...scene }) =>
  html(
    "div",
    { class: "card lesson" },
    boardPicture(rules, scene, t(`${id}.picture`)),
    html("h3", {}, t(id)),
    html("p", {}, t(`${id}.text`)),
  );
