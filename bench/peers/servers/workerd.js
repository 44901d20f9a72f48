// Runs durable-object.js on workerd, with its data in the current folder. Usage: node workerd.js HOST PORT

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";

const address = process.argv.slice(2).join(":");
const program = createRequire(import.meta.url)("workerd").default;
const flags = [`--socket-addr=http=${address}`, "--directory-path=disk=.", "--control-fd=1"];
const config = join(import.meta.dirname, "workerd.capnp");
const workerd = spawn(program, ["serve", config, ...flags], {
  stdio: ["ignore", "pipe", "inherit"],
});
workerd.on("exit", (code) => process.exit(code ?? 0));
process.on("SIGTERM", () => workerd.kill("SIGKILL"));
await once(workerd.stdout, "data");
console.log(`listening on http://${address}`);
