import { median } from "../statistics.js";
import { quantity } from "./numbers.js";

/**
 * @typedef {{ name: string, isPeer?: boolean, values: number[] }} Bar
 * @typedef {{ title: string, bars: Bar[] }} Panel Each has a scale of its own, from zero.
 * @typedef {{ title: string, unit: string, panels: Panel[] }} Chart
 */

const WIDTH = 760;
const MARGIN = 20;
const BARS_START = 270;
const LONGEST_BAR = 390;
const STEP = 28;

// An image follows the system's theme, which the page may not, so it brings its own background.
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --peer: #afb8c1; --ours: #54aeff }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --peer: #59636e; --ours: #1f6feb }
  }
  text { font: 14px system-ui, sans-serif; fill: var(--ink, #1f2328) }
  .title { font-size: 17px; font-weight: 600 }
  .heading { font-weight: 600 }
  .note { font-size: 13px; fill: var(--faint, #59636e) }
  .paper { fill: var(--paper, #fff) }
  .peer { fill: var(--peer, #afb8c1) }
  .ours { fill: var(--ours, #54aeff) }
  .range { stroke: var(--ink, #1f2328); fill: none }
`;

/**
 * Horizontal bars, as SVG.
 * @param {Chart} chart
 */
export function chart({ title, unit, panels }) {
  const parts = [
    text(MARGIN, 32, title, "title"),
    text(MARGIN, 54, "Shorter is better. Bars are medians, and lines span the rounds.", "note"),
  ];
  let y = 54;
  for (const { title, bars } of panels.filter(({ bars }) => bars.length > 0)) {
    y += STEP + 10;
    parts.push(text(MARGIN, y, title, "heading"));
    const scale = LONGEST_BAR / Math.max(1, ...bars.flatMap(({ values }) => values));
    for (const each of bars) parts.push(...bar(each, (y += STEP), scale, unit));
  }
  const height = y + MARGIN + 4;
  const size = `width="${WIDTH}" height="${height}"`;
  const summary = panels
    .flatMap(({ bars }) => bars)
    .map(({ name, values }) => `${name}: ${quantity(median(values), unit)}.`);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<desc>${summary.join(" ")}</desc>`,
    `<style>${STYLE}</style>`,
    `<rect class="paper" ${size} rx="8"/>`,
    ...parts,
    "</svg>\n",
  ].join("\n");
}

/** @type {(bar: Bar, baseline: number, scale: number, unit: string) => string[]} */
function bar({ name, isPeer, values }, baseline, scale, unit) {
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map(
    (value) => BARS_START + Math.round(value * scale),
  );
  const y = baseline - 5;
  const shapes = [
    `<path class="${isPeer ? "peer" : "ours"}" d="M${BARS_START} ${y - 9}H${middle}v18H${BARS_START}z"/>`,
    `<path class="range" d="M${least} ${y - 4}v8m0 -4H${most}m0 -4v8"/>`,
  ];
  return [
    text(MARGIN, baseline, name, "name"),
    ...shapes.slice(0, values.length > 1 ? 2 : 1),
    text(most + 8, baseline, quantity(median(values), unit), "value"),
  ];
}

/** @type {(x: number, y: number, words: string, kind: string) => string} */
const text = (x, y, words, kind) => `<text class="${kind}" x="${x}" y="${y}">${words}</text>`;
