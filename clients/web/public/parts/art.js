// Portraits, marks and the lines of a board.

import { html, svg } from "../app/dom.js";

/** @import { Rules, Seat } from "../client/noughts.js" */

/** The side of a square, in the units of every drawing here. */
const SIDE = 100;
const STROKES = {
  X: ["M26 25Q47 46 75 76", "M75 24Q50 50 25 75"],
  O: ["M51 22C34 22 21 34 22 52S37 79 52 78S79 66 78 48S65 22 49 22"],
};

/**
 * Served from here rather than from `imageUrl`, which may name another host.
 * @param {string} id Of a character or an opponent.
 */
export const portrait = (id) =>
  html("img", { class: "portrait", src: `art/${id}.svg`, alt: "", width: 128, height: 128 });

/** @param {Seat} [seat] */
export function seatPortrait(seat) {
  const id = seat?.characterId ?? seat?.opponentId;
  return id ? portrait(id) : html("span", { class: "portrait empty", "aria-hidden": "true" }, "?");
}

/** With a length of 1, one animation can draw any stroke. */
const stroke = (/** @type {string} */ d) => svg("path", { d, pathLength: 1 });

/** @param {"X" | "O"} letter */
export function markDrawing(letter) {
  const attributes = { class: `mark ${letter.toLowerCase()}`, viewBox: `0 0 ${SIDE} ${SIDE}` };
  return svg("svg", { ...attributes, "aria-hidden": "true" }, ...STROKES[letter].map(stroke));
}

/** @type {(rules: Rules, name: string, paths: string[]) => SVGElement} */
function overlay({ width, height }, name, paths) {
  const viewBox = `0 0 ${width * SIDE} ${height * SIDE}`;
  return svg("svg", { class: name, viewBox, "aria-hidden": "true" }, ...paths.map(stroke));
}

/**
 * The lines between the squares, each a little bent, as if drawn by hand.
 * @param {Rules} rules
 */
export function gridDrawing(rules) {
  const [right, bottom] = [rules.width * SIDE, rules.height * SIDE];
  /** @type {(count: number, path: (at: number, bent: number) => string) => string[]} */
  const lines = (count, path) =>
    Array.from({ length: count - 1 }, (_, index) => {
      const at = (index + 1) * SIDE;
      return path(at, at + (index % 2 ? -4 : 4));
    });
  return overlay(rules, "grid-lines", [
    ...lines(rules.width, (x, bent) => `M${x} 7Q${bent} ${bottom / 2} ${x} ${bottom - 7}`),
    ...lines(rules.height, (y, bent) => `M7 ${y}Q${right / 2} ${bent} ${right - 7} ${y}`),
  ]);
}

/**
 * Strikes through a result's `line`. That is a set of squares, and may hold runs that cross.
 * @type {(rules: Rules, line: number[]) => SVGElement}
 */
export function strikeDrawing(rules, line) {
  const { width, lineLength } = rules;
  /** @type {(x: number, y: number) => boolean} */
  const has = (x, y) => x >= 0 && x < width && line.includes(y * width + x);
  const directions = [{ dx: 1, dy: 0 }, { dx: 0, dy: 1 }, { dx: 1, dy: 1 }, { dx: -1, dy: 1 }]; // prettier-ignore
  const paths = line.flatMap((square) => {
    const [x, y] = [square % width, Math.floor(square / width)];
    return directions.flatMap(({ dx, dy }) => {
      let length = 0;
      while (has(x + length * dx, y + length * dy)) length++;
      if (has(x - dx, y - dy) || length < lineLength) return [];
      const point = (/** @type {number} */ steps) =>
        `${(x + 0.5 + steps * dx) * SIDE} ${(y + 0.5 + steps * dy) * SIDE}`;
      return `M${point(-0.36)}L${point(length - 1 + 0.36)}`;
    });
  });
  return overlay(rules, "strike", paths);
}
