import { median } from "../statistics.js";
import { number, quantity } from "./numbers.js";

/** @typedef {{ most: number, why?: string }} Target `most` is NaN if it rests on a failed trial. */

/**
 * @typedef {object} Line
 * @property {string} work
 * @property {string} who
 * @property {number[]} values One for each round.
 * @property {string} unit
 * @property {Target} [target] For the median.
 */

const HEADINGS = ["work", "contender", "median", "range", "target, at most", "verdict"];

/**
 * In Markdown.
 * @param {Line[]} lines
 * @param {{ isJudged: boolean }} options
 */
export function table(lines, { isJudged }) {
  const body = lines.map((line, index) => [
    line.work === lines[index - 1]?.work ? "" : line.work,
    line.who,
    line.values.length > 0 ? quantity(median(line.values), line.unit) : "failed",
    range(line.values),
    target(line),
    isJudged ? verdict(line) : "",
  ]);
  const rows = [HEADINGS, HEADINGS.map(() => "---"), ...body];
  return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** @param {number[]} values */
const range = (values) =>
  values.length > 1 ? `${number(Math.min(...values))}–${number(Math.max(...values))}` : "";

/** @param {Line} line */
function target({ target, unit }) {
  if (!target) return "";
  const most = Number.isNaN(target.most) ? "unknown" : quantity(target.most, unit);
  return target.why ? `${most} (${target.why})` : most;
}

/** @param {Line} line */
function verdict({ target, values }) {
  if (!target || values.length === 0 || Number.isNaN(target.most)) return "";
  return median(values) <= target.most ? "met" : "**missed**";
}
