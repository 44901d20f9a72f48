/**
 * The table's line for a trial's CPU per move.
 * @param {string} work
 * @param {string} trial
 * @param {import("../harness/rounds.js").Figures} figures
 * @param {import("../report/table.js").Target} [target]
 * @returns {import("../report/table.js").Line}
 */
export function costLine(work, trial, figures, target) {
  return { work, who: trial, values: figures(trial, "micros"), unit: "µs", target };
}
