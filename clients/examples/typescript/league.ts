// A backend on the official Connect client: a club's league, in which each member plays each other.
// Generate `gen` as buf.gen.yaml says, set NOUGHTS_API_KEY (and NOUGHTS_URL, if need be), and then:
//
//   npx tsx league.ts             makes the matches, follows their results and prints the table
//   npx tsx league.ts token ana   prints a token, as your site would give one to its signed-in user
//   npx tsx league.ts link ana    prints a link that opens the built-in web app as that member
//
// It can be stopped at any point and run again, and so can the server.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { BackendService } from "./gen/noughts/v1/backend_service_pb.js";
import { EndReason, Mark } from "./gen/noughts/v1/game_pb.js";
import { ModerationService } from "./gen/noughts/v1/moderation_service_pb.js";
import { type FinishedGame, ResultService } from "./gen/noughts/v1/result_service_pb.js";
import { patiently } from "./patiently.js";

/** The club's own users, by its own ids. */
const MEMBERS = { ana: "Ana", ben: "Ben", chidi: "Chidi", dora: "Dora" };
const SEASON = "spring";
const STATE_FILE = "league.json";

/** How far the feed has been read, and how the match in each room ended. */
type State = { cursor: string; outcomes: Record<string, Outcome> };
type Outcome = "x" | "o" | "draw" | "cancelled";
type Match = { x: string; o: string; roomId: string };

const withKey: Interceptor = (next) => (request) => {
  request.header.set("authorization", `Bearer ${process.env.NOUGHTS_API_KEY}`);
  return next(request);
};
const baseUrl = process.env.NOUGHTS_URL ?? "http://127.0.0.1:8080";
const transport = createConnectTransport({ baseUrl, interceptors: [withKey] });
const backend = createClient(BackendService, transport);
const feed = createClient(ResultService, transport);

const ids = Object.keys(MEMBERS);
const fixtures = ids.flatMap((x, index) =>
  ids.slice(index + 1).map((o) => ({ id: `${SEASON}/${x}-${o}`, x, o })),
);

async function makeMatches(): Promise<Match[]> {
  const matches = [];
  for (const { id, x, o } of fixtures) {
    const { room } = await patiently(() =>
      backend.createMatch({
        xPlayerId: `ext:${x}`,
        oPlayerId: `ext:${o}`,
        series: { wins: 2 },
        private: true,
        turnLimit: { seconds: 3n * 24n * 3600n },
        metadata: { fixture: id }, // Comes back with each result.
        requestId: id, // A second run gets the same room.
      }),
    );
    console.log(`${id}: ${room?.url}`);
    matches.push({ x, o, roomId: room?.id ?? "" });
  }
  return matches;
}

/** Undefined while the match goes on. */
function outcomeOf({ game, series }: FinishedGame): Outcome | undefined {
  if (game?.result?.reason === EndReason.ABANDONED) return "cancelled";
  if (!series?.finished) return undefined;
  return series.winner === Mark.X ? "x" : series.winner === Mark.O ? "o" : "draw";
}

async function readResults({ cursor, outcomes }: State): Promise<State> {
  try {
    const page = await patiently(() =>
      feed.listResults({ afterCursor: cursor, wait: { seconds: 20n } }),
    );
    const decided = page.results
      .map((result) => [result.roomId, outcomeOf(result)])
      .filter(([, outcome]) => outcome);
    return { cursor: page.cursor, outcomes: { ...outcomes, ...Object.fromEntries(decided) } };
  } catch (error) {
    // STALE_REQUEST: the server has been restored from a backup, so count again from the start.
    if (ConnectError.from(error).code === Code.Aborted) return { cursor: "", outcomes: {} };
    throw error;
  }
}

/** The cursor and the outcomes are saved as one, so that no crash can part them. */
function save(state: State): void {
  writeFileSync(`${STATE_FILE}.new`, JSON.stringify(state), { flush: true });
  renameSync(`${STATE_FILE}.new`, STATE_FILE);
}

function printTable(matches: Match[], { outcomes }: State): void {
  const rows = Object.entries(MEMBERS).map(([member, name]) => {
    const own = matches.filter(({ x, o }) => [x, o].includes(member));
    const won = own.filter(
      ({ x, roomId }) => outcomes[roomId] === (x === member ? "x" : "o"),
    ).length;
    const drawn = own.filter(({ roomId }) => outcomes[roomId] === "draw").length;
    return { name, points: 3 * won + drawn, line: `won ${won}, drew ${drawn}` };
  });
  for (const { name, points, line } of rows.sort((a, b) => b.points - a.points)) {
    console.log(`${name.padEnd(8)} ${line}, points ${points}`);
  }
}

for (const [externalId, name] of Object.entries(MEMBERS)) {
  await patiently(() => backend.ensurePlayer({ externalId, name, nameLocked: true }));
}
const [command, member] = process.argv.slice(2);
const playerId = `ext:${member}`;
if (command === "token") {
  console.log((await patiently(() => backend.issueToken({ playerId }))).token);
} else if (command === "link") {
  const moderation = createClient(ModerationService, transport);
  console.log((await patiently(() => moderation.recoverPlayer({ playerId }))).url);
} else {
  const matches = await makeMatches();
  let state: State = existsSync(STATE_FILE)
    ? JSON.parse(readFileSync(STATE_FILE, "utf8"))
    : { cursor: "", outcomes: {} };
  while (matches.some(({ roomId }) => !(roomId in state.outcomes))) {
    state = await readResults(state);
    save(state);
  }
  printTable(matches, state);
}
