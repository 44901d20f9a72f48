// Writes `noughts.d.ts`: the API's JSON from the protos, and the client from its own comments.
// With --check it only fails if the file is out of date.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createFileRegistry, fromBinary, ScalarType } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { format, resolveConfig } from "prettier";
import typescript from "typescript";

/** @import { DescEnum, DescField, DescMessage } from "@bufbuild/protobuf" */

const SCRIPT = "clients/web/public/client/noughts.js";
const DECLARATIONS = SCRIPT.replace(/js$/, "d.ts");

/**
 * JSON leaves out what is empty, so a field is optional unless the server always sets it.
 * @type {Record<string, string>}
 */
const ALWAYS_SET = {
  AnalyzeResponse: "moves advice",
  BoardStats: "rules mode",
  Character: "id name imageUrl",
  Clock: "initial",
  CreateDeviceCodeResponse: "code expireTime url qrCode",
  EnsurePlayerRequest: "externalId",
  EnsurePlayerResponse: "player",
  FinishedGame: "id roomId mode rules x o game",
  Game: "number board firstMark",
  GameResult: "reason",
  GetInviteResponse: "room",
  GetMeResponse: "player token",
  GetRoomResponse: "room",
  GetServerInfoResponse: "version maxBoardSide publicNames serverTime languages",
  InspectRoomResponse: "room",
  IssueTokenResponse: "token expireTime",
  LeaderboardEntry: "player rating deviation games",
  ModeratedPlayer: "player createTime seenTime",
  ModerationAction: "actionTime actor kind",
  Move: "square",
  MoveAnalysis: "move",
  MoveReview: "move",
  Opponent: "id name imageUrl difficulty",
  Player: "id alias",
  Position: "board turn",
  Profile: "player createTime",
  RatedGame: "roomId mark oldRating newRating newDeviation",
  RatingChange: "oldRating newRating",
  RecoverPlayerResponse: "code expireTime url qrCode",
  Room: "id url version mode status rules x lastEvent createTime",
  RoomEvent: "version eventTime",
  RoomRequest: "requestId roomId",
  Rules: "width height lineLength",
  Seat: "name",
  Series: "wins maxGames",
  SquareChange: "square symbol",
};

const HEADER = `// The types of noughts.js. They are generated from the protos and from its comments.

/** Seconds, such as \`180s\` or \`0.500s\`. */
export type Duration = string;
/** As RFC 3339 writes it, which \`Date.parse\` reads. */
export type Timestamp = string;
`;

/** @type {(descriptor: DescMessage | DescEnum, path?: number[]) => string} */
function comment(descriptor, path = []) {
  const { proto, messages, enums } = descriptor.file;
  const own =
    descriptor.kind === "enum" ? [5, enums.indexOf(descriptor)] : [4, messages.indexOf(descriptor)];
  const location = proto.sourceCodeInfo?.location.find(
    (it) => `${it.path}` === `${[...own, ...path]}`,
  );
  const text = location?.leadingComments.trim().replaceAll(/\s+/g, " ");
  return text ? `/** ${text} */\n` : "";
}

/** @param {DescField} field */
function typeOf(field) {
  const { INT64, UINT64, STRING, BYTES, BOOL } = ScalarType;
  const isText = [INT64, UINT64, STRING, BYTES].some((type) => type === field.scalar);
  const one =
    (field.message ?? field.enum)?.name ??
    (field.scalar === BOOL ? "boolean" : isText ? "string" : "number");
  if (field.fieldKind === "map") return `Record<string, ${one}>`;
  return field.fieldKind === "list" ? `${one}[]` : one;
}

/** @param {DescMessage} message */
function messageType(message) {
  const alwaysSet = ALWAYS_SET[message.name]?.split(" ") ?? [];
  const unknown = alwaysSet.find((name) => !message.fields.some((it) => it.jsonName === name));
  if (unknown) throw new Error(`${message.name} has no field ${unknown}`);
  const fields = message.fields.map((field, index) => {
    const sign = alwaysSet.includes(field.jsonName) ? "" : "?";
    return `${comment(message, [2, index])}${field.jsonName}${sign}: ${typeOf(field)};`;
  });
  const type = fields.length > 0 ? `{\n${fields.join("\n")}}` : "Record<string, never>";
  return `${comment(message)}export type ${message.name} = ${type};`;
}

/** @param {DescEnum} enumeration Its zero is never sent. */
function enumType(enumeration) {
  // An error has its reason without the prefix.
  const names = enumeration.values
    .slice(1)
    .map(({ name }) => `"${name.replace(/^ERROR_REASON_/, "")}"`);
  return `${comment(enumeration)}export type ${enumeration.name} = ${names.join(" | ")};`;
}

/** @param {string[]} names Those types, and all that they refer to. */
function apiTypes(names) {
  const set = execFileSync(
    "buf",
    ["build", "--output", "-#format=binpb", "--as-file-descriptor-set"],
    { maxBuffer: Infinity },
  );
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, set));
  const types = new Set(names.map((name) => registry.get(`noughts.v1.${name}`)));
  const declarations = [];
  for (const type of types) {
    if (!type?.typeName.startsWith("noughts.")) continue;
    if (type.kind === "enum") declarations.push(enumType(type));
    if (type.kind !== "message") continue;
    declarations.push(messageType(type));
    for (const field of type.fields) types.add(field.message ?? field.enum);
  }
  return [HEADER, ...declarations].join("\n\n");
}

/** @param {string} api What the script's import of its own declarations is to find. */
function clientTypes(api) {
  const { options } = typescript.convertCompilerOptionsFromJson(
    {
      checkJs: true,
      strict: true,
      declaration: true,
      emitDeclarationOnly: true,
      outDir: "unused",
      target: "es2022",
      moduleResolution: "bundler",
      types: [],
    },
    ".",
  );
  const host = typescript.createCompilerHost(options);
  const isOurs = (/** @type {string} */ path) => path.endsWith(DECLARATIONS);
  host.fileExists = (path) => isOurs(path) || typescript.sys.fileExists(path);
  host.readFile = (path) => (isOurs(path) ? api : typescript.sys.readFile(path));
  let emitted = "";
  typescript.createProgram([SCRIPT], options, host).emit(undefined, (_, text) => (emitted = text));
  return emitted.replaceAll(/^import .*\n/gm, "");
}

const [, imported = ""] = readFileSync(SCRIPT, "utf8").match(/@import \{ (.*?) \}/) ?? [];
const api = apiTypes(imported.split(", "));
const text = await format(`${api}\n\n${clientTypes(api)}`, {
  ...(await resolveConfig(DECLARATIONS)),
  filepath: DECLARATIONS,
});
if (!process.argv.includes("--check")) writeFileSync(DECLARATIONS, text);
else if (text !== readFileSync(DECLARATIONS, "utf8")) {
  console.error(`${DECLARATIONS} is out of date; run: npm run declarations`);
  process.exitCode = 1;
}
