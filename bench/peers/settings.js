import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const USAGE = `Usage: bench/peers/run [ROW...] [OPTION...]

Rows (all but hour, unless some are named):
  cpu         CPU for each move, with 100 busy rooms
  spectators  the same in one room with 50 spectators
  latency     delivery at 1,000 moves a second, beside one disk flush
  idle        memory for each idle player
  watches     100,000 idle watches over 100 connections (one round)
  scale       a million rooms stored and 1,000 busy (one round)
  hour        memory and the write-ahead log in steady play (one round)

Options:
  --rounds N    how often each contender runs (3)
  --seconds S   the length of each measured load (5)
  --minutes M   the length of the hour (60)
  --chart PATH  where to draw the cpu row (docs/peers.svg, if that row ran in full)
  --shrink N    divides crowds, rates and waits by N, to try things out; no target is judged

NOUGHTS_BIN names a binary to measure, in place of a release build of this checkout.`;

/** @typedef {ReturnType<typeof readSettings>} Settings */

/**
 * Exits after `--help` or a mistake.
 * @param {string[]} known The names of the rows.
 */
export function readSettings(known) {
  const { values, positionals } = parse();
  if (values.help) {
    console.log(USAGE);
    process.exit();
  }
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) refuse(`There is no row called ${unknown}.`);
  const rows = known.filter((name) =>
    positionals.length > 0 ? positionals.includes(name) : name !== "hour",
  );
  if (values.chart && !rows.includes("cpu")) refuse("--chart needs the cpu row.");

  /** @param {"rounds" | "seconds" | "minutes" | "shrink"} name */
  const count = (name) =>
    /^[1-9]\d*$/.test(values[name])
      ? Number(values[name])
      : refuse(`--${name} takes a whole number from 1.`);
  const shrink = count("shrink");
  const usualChart = fileURLToPath(new URL("../../docs/peers.svg", import.meta.url));
  return {
    rows,
    rounds: count("rounds"),
    seconds: count("seconds"),
    minutes: count("minutes"),
    chart: values.chart,
    usualChart,
    isShrunk: shrink > 1,
    /** @param {number} full */
    size: (full) => Math.ceil(full / shrink),
  };
}

function parse() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        rounds: { type: "string", default: "3" },
        seconds: { type: "string", default: "5" },
        minutes: { type: "string", default: "60" },
        chart: { type: "string" },
        shrink: { type: "string", default: "1" },
        help: { type: "boolean" },
      },
    });
  } catch (error) {
    return refuse(/** @type {Error} */ (error).message);
  }
}

/** @type {(mistake: string) => never} */
function refuse(mistake) {
  console.error(`${mistake}\n\n${USAGE}`);
  process.exit(2);
}
