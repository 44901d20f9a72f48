// Starts two of every service, on a real PostgreSQL and NATS.

import { startPostgres } from "./postgres.js";
import { runDuring } from "./programs.js";
import { ownAddress, Server } from "./server.js";

const SECRET = "a-secret-for-tests-of-more-than-32-characters";

function startNats(test) {
  const host = ownAddress();
  runDuring(test, () => ({ program: "nats-server", flags: ["--addr", host, "--port", "14222"] }));
  return `nats://${host}:14222`;
}

/** Each service's two servers, by its name. `moreFlags` gives any flags of a server's own. */
export async function startReplicas(test, moreFlags = () => []) {
  const names = ["opponent", "rooms", "matchmaking", "notifier", "gateway"];
  const replicas = Object.fromEntries(names.map((name) => [name, [new Server(), new Server()]]));
  const everyServer = Object.values(replicas).flat();
  test.after(() => Promise.all(everyServer.map((server) => server.dispose())));
  const flags = [
    `--secret=${SECRET}`,
    `--database-url=${startPostgres(test)}`,
    `--nats=${startNats(test)}`,
    ...names.slice(0, -1).map((name) => `--${name}=${replicas[name].map(({ url }) => url)}`),
  ];
  for (const name of names) {
    for (const server of replicas[name]) {
      const publicUrl = name === "gateway" ? [] : [`--public-url=${replicas.gateway[0].url}`];
      server.flags = [name, ...flags, ...publicUrl, ...moreFlags(server)];
      server.logLevel = "error";
      await server.revive();
    }
  }
  return replicas;
}
