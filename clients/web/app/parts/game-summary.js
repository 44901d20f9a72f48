// Which game this is: a small picture, its name and how it is played.

import { allSquares, neighbor } from "../game/squares.js";
import { gameName, howTimeWorks, howToPlay, marksVanish } from "../game/variations.js";
import { hint } from "../ui/elements.js";
import { html } from "../ui/render.js";
import { sentences, t } from "../ui/words.js";
import { thumbnail } from "./drawings.js";

/** @import { Room, Rules } from "../../public/client/noughts.js" */

/** @param {Rules} rules */
export const gameSummary = (rules) =>
  html(
    "span",
    { class: "game-summary" },
    sample(rules),
    html(
      "span",
      {},
      html("b", {}, gameName(rules)),
      " ",
      html("small", {}, sentences(howToPlay(rules), rules.clock && howTimeWorks(rules.clock))),
    ),
  );

/**
 * What a room has besides its rules: a series, and no spectators.
 * @param {Room} room
 */
export const roomTerms = ({ series, private: isPrivate }) =>
  hint(
    sentences(
      series && series.maxGames > 1 && t("series-terms", { count: series.wins }),
      isPrivate && t("room-private"),
    ),
  );

/** @param {Rules} rules */
function sample(rules) {
  if (rules.ultimate) return thumbnail(rules, "", { smallBoards: "O...X...X" });
  if (marksVanish(rules)) return thumbnail(rules, "XO..XOOX.", { fading: 0 });
  return rules.pieces ? samplePieces(rules) : sampleLine(rules);
}

/**
 * A winning line through the middle, slanting if there is room. With gravity it lies on a heap.
 * @param {Rules} rules
 */
function sampleLine(rules) {
  const { width, height, lineLength } = rules;
  const [down, across] = [Number(height >= lineLength), Number(width >= lineLength)];
  /** @type {(side: number, stride: number) => number} */
  const margin = (side, stride) => Math.floor((side - 1 - stride * (lineLength - 1)) / 2);
  const top = rules.gravity ? height - 1 - down * (lineLength - 1) : margin(height, down);
  const start = top * width + margin(width, across);
  const line = Array.from({ length: lineLength }, (_, steps) =>
    neighbor(rules, start, { rows: steps * down, columns: steps * across }),
  );
  const bearsLine = (/** @type {number} */ square) =>
    rules.gravity && line.some((above = 0) => above < square && above % width === square % width);
  const board = allSquares(rules).map((square) =>
    line.includes(square) ? "X" : bearsLine(square) ? "O" : ".",
  );
  return thumbnail(rules, board.join(""));
}

/** @param {Rules} rules */
function samplePieces(rules) {
  const move = { fromSquare: 3, square: rules.movement === "MOVEMENT_ADJACENT" ? 4 : 5 };
  return thumbnail(rules, "OXOX...OX", { move });
}
