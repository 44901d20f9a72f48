import { Stage } from "./stage.js";

/**
 * @typedef {object} Trial One contender's part in a row.
 * @property {string} name
 * @property {boolean} [once] It is too slow to repeat.
 * @property {(stage: Stage) => Promise<Record<string, number>>} measure
 */

/** @typedef {(trial: string, figure: string) => number[]} Figures One from each round that worked. */

/**
 * @typedef {object} Row
 * @property {Trial[]} trials
 * @property {(figures: Figures) => import("../report/table.js").Line[]} lines
 * @property {(figures: Figures) => import("../report/chart.js").Chart} [chart]
 */

/**
 * Runs a row's trials in turn. One that fails is told of, and costs only its own figures.
 * @param {string} rowName
 * @param {Row} row
 * @param {number} rounds
 * @param {AbortSignal} signal
 */
export async function runRounds(rowName, { trials }, rounds, signal) {
  /** @type {{ name: string, result: Record<string, number> }[]} */
  const results = [];
  let isComplete = true;
  for (let round = 0; round < rounds; round++) {
    // The machine's speed drifts, so nobody is always first or last.
    const first = round % trials.length;
    for (const { name, once, measure } of [...trials.slice(first), ...trials.slice(0, first)]) {
      if (signal.aborted || (once && round > 0)) continue;
      const title = `${rowName}, round ${round + 1}, ${name}`;
      const start = performance.now();
      try {
        const result = await Stage.use(signal, measure);
        results.push({ name, result });
        const took = Math.round((performance.now() - start) / 1000);
        console.error(`${title} (${took} s): ${inBrief(result)}`);
      } catch (error) {
        isComplete = false;
        if (!signal.aborted) console.error(`${title}: ${/** @type {Error} */ (error).message}`);
      }
    }
  }
  /** @type {Figures} */
  const figures = (trial, figure) =>
    results.filter(({ name }) => name === trial).map(({ result }) => result[figure]);
  return { figures, isComplete };
}

/** @param {Record<string, number>} result */
const inBrief = (result) =>
  Object.entries(result)
    .map(([name, value]) => `${name} ${Number(value.toFixed(2))}`)
    .join(", ");
