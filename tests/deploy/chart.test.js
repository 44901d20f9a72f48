// The Helm chart: valid for Kubernetes, and working when its pods run as plain processes.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { DATABASES } from "../releases/databases.js";
import { eventually } from "../web/eventually.js";
import { startPostgres } from "../web/postgres.js";
import { findProgram } from "../web/programs.js";
import { startNats } from "../web/replicas.js";
import { ownAddress, ROOT } from "../web/server.js";
import { Cluster, helmTemplate, render, selects } from "./pods.js";

const OLDEST_KUBERNETES = "1.27";
const API_KEY = "an-api-key-for-tests-of-more-than-32-characters";

/** The Secret and the ConfigMap that the test's values name. Each key ends as `echo` would end it. */
function files(keys) {
  const secret = {
    secret: "a-secret-for-tests-of-more-than-32-characters",
    nats: `nats://${ownAddress()}:14222`,
    "webhook-secret": `whsec_${"A".repeat(32)}`,
    "api-key": API_KEY,
    "moderator-key": "Ana=a-moderator-key-for-tests-of-more-than-32-characters",
    ...keys,
  };
  const lines = Object.entries(secret).map(([key, text]) => [key, `${text}\n`]);
  return { noughts: Object.fromEntries(lines), "noughts-files": { "blocked.txt": "turnip\n" } };
}

test("the manifests match the schemas of the oldest and the latest Kubernetes", () => {
  const defaults = ["secret.extraKeys", "settings", "env", "configMap", "metricsFrom", "podSpec"];
  const bare = [...defaults, "podAnnotations", "service.annotations"].map((it) => `${it}=null`);
  const manifests = [render(), render(...bare)].flatMap((kinds) => Object.values(kinds).flat());
  const distinct = new Set(manifests.map((manifest) => JSON.stringify(manifest)));
  const options = { input: [...distinct].join("\n---\n"), encoding: "utf8" };
  for (const version of [["-k", OLDEST_KUBERNETES], []]) {
    const flags = ["--strict", ...version, "-"];
    const { stdout, stderr } = spawnSync(findProgram("kubernetes-validate"), flags, options);
    // The exit status is 0 even for a kind that has no schema.
    assert.equal(stdout.match(/^INFO .* passed /gm)?.length, distinct.size, stdout + stderr);
  }
});

test("values that are missing, misspelt or unsafe are refused by name", () => {
  const refusals = {
    "image=": /set image/,
    "image=noughts": /image/,
    "image=noughts:latest": /fixed tag/,
    "publicUrl=": /set publicUrl/,
    "replica.rooms=3": /replica/,
    "replicas.rooms=0": /rooms/,
    "settings.api-key=abc": /api-key .* put it in the Secret/,
    "settings.drain=1m": /the chart decides settings.drain/,
  };
  for (const [change, message] of Object.entries(refusals)) {
    const { status, stderr } = helmTemplate(change);
    assert.equal(status, 1, change);
    assert.match(stderr, message);
  }
});

test("pods are unprivileged, have a disruption budget, and get only the secrets that they read", () => {
  const { Deployment, Job, PodDisruptionBudget } = render();
  const keys = {};
  for (const { metadata, spec } of [...Deployment, ...Job]) {
    const pod = spec.template.spec;
    assert.ok(pod.securityContext.runAsNonRoot);
    assert.ok(pod.containers[0].securityContext.readOnlyRootFilesystem);
    assert.equal(pod.enableServiceLinks, false);
    keys[metadata.name] = pod.volumes[0].secret.items.map(({ key }) => key).join(" ");
  }
  assert.deepEqual(keys, {
    "play-gateway": "secret api-key moderator-key",
    "play-rooms": "secret database-url nats",
    "play-matchmaking": "secret database-url",
    "play-opponent": "secret",
    "play-notifier": "secret database-url webhook-secret",
    "play-check": "secret database-url nats webhook-secret api-key moderator-key",
  });
  for (const { labels } of Deployment.map(({ spec }) => spec.template.metadata)) {
    const covers = ({ spec }) => selects(spec.selector.matchLabels, labels);
    assert.equal(PodDisruptionBudget.filter(covers).length, 1);
  }
});

test("strangers reach only the gateways' port, and only the named peers read metrics", () => {
  /** Each service and port that a pod with these labels, in a namespace with those, can reach. */
  function reachable({ Deployment, NetworkPolicy }, source) {
    const isSource = ({ podSelector, namespaceSelector }) =>
      podSelector
        ? selects(podSelector.matchLabels, source.pod)
        : selects(namespaceSelector.matchLabels, source.namespace);
    return Deployment.flatMap(({ spec: { template } }) => {
      const [{ args, ports }] = template.spec.containers;
      const policies = NetworkPolicy.map(({ spec }) => spec).filter(({ podSelector }) =>
        selects(podSelector.matchLabels, template.metadata.labels),
      );
      const rules = policies.flatMap(({ ingress }) => ingress);
      const admitting = rules.filter(({ from }) => !from?.length || from.some(isSource));
      const isOpen = ({ containerPort }) =>
        policies.length === 0 ||
        admitting.some((rule) => rule.ports.some(({ port }) => port === containerPort));
      return ports.filter(isOpen).map(({ name }) => `${args[1]} ${name}`);
    });
  }
  const manifests = render();
  const services = ["gateway", "matchmaking", "notifier", "opponent", "rooms"];
  const every = (port) => services.map((service) => `${service} ${port}`);
  const prometheus = { namespace: { "kubernetes.io/metadata.name": "monitoring" } };
  assert.deepEqual(reachable(manifests, {}), ["gateway http"]);
  assert.deepEqual(reachable(manifests, prometheus), ["gateway http", ...every("metrics")]);
  assert.deepEqual(reachable(render("metricsFrom=null"), prometheus), ["gateway http"]);
  for (const { spec } of manifests.Deployment) {
    assert.deepEqual(reachable(manifests, { pod: spec.template.metadata.labels }), every("http"));
  }
});

test("the pods pass their probes, and serve a game while one of each drains", async (t) => {
  const keys = { "database-url": await startPostgres(t), nats: await startNats(t) };
  const cluster = new Cluster(t, render(), files(keys));
  for (const pod of cluster.pods) pod.start();
  for (const pod of cluster.pods) {
    for (const kind of ["startup", "liveness", "readiness"]) {
      await eventually(() => pod.probe(kind), 200);
    }
    const metrics = await pod.get({ port: "metrics", path: "/metrics" });
    assert.match(await metrics.text(), new RegExp(`noughts-${pod.container.args[1]}`));
  }
  for (const pod of cluster.podsOf("rooms")) await eventually(() => pod.log, /connected to NATS/);

  const [leaving, staying] = cluster.podsOf("gateway");
  const { token } = await leaving.call("PlayerService/CreateGuest");
  /** A gateway is ready before it has found the other services. */
  const retried = async (gateway, method, request, caller = token) => {
    let reply;
    const attempt = async () => void (reply = await gateway.call(method, request, caller));
    await eventually(() => attempt().catch(String), undefined);
    return reply;
  };
  await retried(leaving, "NotificationService/GetPushKey");
  await retried(leaving, "MatchmakingService/StartComputerGame", { opponentId: "nino" });
  await assert.rejects(leaving.call("PlayerService/CreateGuest", { name: "Turnip" }), /NAME/);
  const { room } = await retried(leaving, "MatchmakingService/StartSharedGame");
  assert.ok(room.url.startsWith("https://noughts.example.com/"), room.url);
  const move = (square, moveNumber) => [
    "RoomService/MakeMove",
    { roomId: room.id, move: { square }, gameNumber: 1, moveNumber },
  ];
  await retried(leaving, ...move(0, 1));

  const exits = [];
  async function drain(pod) {
    const start = performance.now();
    pod.process.kill("SIGTERM");
    exits.push(pod.exited.then(([code]) => ({ pod, code, ms: performance.now() - start })));
    await eventually(() => pod.probe("readiness"), 503);
    assert.equal(await pod.probe("liveness"), 200);
  }
  await drain(leaving);
  await leaving.call(...move(3, 2), token);
  const inner = ["rooms", "matchmaking", "opponent", "notifier"];
  await Promise.all(inner.map((service) => drain(cluster.podsOf(service)[0])));
  await retried(staying, ...move(1, 3));
  for (const { pod, code, ms } of await Promise.all(exits)) {
    assert.equal(code, 0, pod.log);
    assert.ok(ms >= 5000 && ms < 1000 * pod.spec.terminationGracePeriodSeconds, `${ms} ms`);
  }
  await retried(staying, ...move(4, 4));
  assert.equal((await retried(staying, ...move(2, 5))).room.game.result.winner, "MARK_X");
  for (const { log } of cluster.pods) assert.doesNotMatch(log, /NOUGHTS_/);
});

test("the hook lets a release migrate only once every pod has stopped", async (t) => {
  const postgres = await DATABASES.postgres.start(t);
  await postgres.restore(join(ROOT, "tests/releases/0.1.0/postgres"));
  const secret = postgres.flags.find((flag) => flag.startsWith("--secret=")).split("=")[1];
  const keys = { "database-url": postgres.url, secret };
  const manifests = render();
  const cluster = new Cluster(t, manifests, files(keys));
  function refuses({ status, log }, message) {
    assert.equal(status, 1, log);
    assert.match(log, message);
  }
  const allows = ({ status, log }) => assert.equal(status, 0, log);

  for (const running of [cluster.podsOf("opponent"), cluster.podsOf("gateway"), cluster.pods]) {
    refuses(cluster.check({ running }), /migrates the database, and pods are still running/);
  }
  refuses(cluster.check({ running: cluster.pods, hasDns: false }), /DNS does not answer/);
  const stopped = render("stopped=true");
  assert.deepEqual(new Cluster(t, stopped, files(keys)).pods, []);
  assert.equal(stopped.Job, undefined);
  allows(cluster.check({ running: [] }));

  const migrating = ["rooms", "matchmaking", "notifier"].map((it) => cluster.podsOf(it)[0]);
  for (const pod of migrating) pod.start();
  for (const pod of migrating) await eventually(() => pod.probe("startup"), 200);
  allows(cluster.check({ running: cluster.pods }));

  const checkWith = (manifests, changed) =>
    new Cluster(t, manifests, files({ ...keys, ...changed })).check({ running: [] });
  refuses(checkWith(render("settings.claim-afer=1h")), /claim-afer/);
  refuses(checkWith(manifests, { secret: API_KEY }), /--secret is not the one/);
  const nowhere = `postgres://noughts@${ownAddress()}:15432/noughts`;
  refuses(checkWith(manifests, { "database-url": nowhere }), /without the database/);
});
