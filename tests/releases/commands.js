// The command line, as the binary's help gives it.

import { execFileSync } from "node:child_process";
import { BINARY } from "../web/server.js";

/** One line for each command, flag and variable, such as `admin rooms --limit`. */
export function commandLines(command = []) {
  const help = String(execFileSync(BINARY, [...command, "--help"], { env: {} }));
  const found = (pattern, text) => Array.from(text.matchAll(pattern), ([, name]) => name);
  const flags = found(/^ {2}(?:-\w, | {4})(--[\w-]+)/gm, help);
  const variables = found(/\[env:\s+(\w+)/g, help);
  const subcommands = found(/^ {2}([\w-]+)/gm, help.match(/^Commands:\n(.+\n)+/m)?.[0] ?? "");
  return [
    ...[...flags, ...variables].map((name) => [...command, name].join(" ")),
    ...subcommands.flatMap((name) => (name === "help" ? [] : commandLines([...command, name]))),
  ];
}
