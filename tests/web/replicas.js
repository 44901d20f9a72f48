// Starts the services as separate processes.

import { startPostgres } from "./postgres.js";
import { runDuring } from "./programs.js";
import { ownAddress, Server } from "./server.js";

const SECRET = "a-secret-for-tests-of-more-than-32-characters";

export async function startNats(test) {
  const host = ownAddress();
  const flags = ["--addr", host, "--port", "14222"];
  await runDuring(test, () => ({ program: "nats-server", flags }));
  return `nats://${host}:14222`;
}

/** Starts one of each service but the notifier, on SQLite, and gives the servers by name. */
export async function startServices(test) {
  const servers = {};
  const gateway = new Server();
  test.after(() => gateway.dispose());
  const flags = [`--secret=${SECRET}`];
  for (const name of ["opponent", "rooms", "matchmaking"]) {
    servers[name] = await Server.start(test, name, ...flags, `--public-url=${gateway.url}`);
    flags.push(`--${name}=${servers[name].url}`);
  }
  gateway.flags = ["gateway", ...flags];
  await gateway.revive();
  return { ...servers, gateway };
}

/**
 * Starts two of each service, on a real PostgreSQL and NATS, and gives the pairs by name.
 * `moreFlags` is called with each server, and gives that server's extra flags.
 */
export async function startReplicas(test, moreFlags = () => []) {
  const names = ["opponent", "rooms", "matchmaking", "notifier", "gateway"];
  const replicas = Object.fromEntries(names.map((name) => [name, [new Server(), new Server()]]));
  const everyServer = Object.values(replicas).flat();
  test.after(() => Promise.all(everyServer.map((server) => server.dispose())));
  const flags = [
    `--secret=${SECRET}`,
    `--database-url=${await startPostgres(test)}`,
    `--nats=${await startNats(test)}`,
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
