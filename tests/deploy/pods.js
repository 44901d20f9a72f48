// Runs the chart's pods as plain processes. Each pod is a loopback address, and each volume a folder.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { findProgram } from "../web/programs.js";
import { BINARY, ownAddress, ROOT, Server } from "../web/server.js";

const NAMESPACE = "games";
/** Ports move up, out of other programs' way. */
const outside = (port) => Number(port) + 10_000;

/** Runs `helm template` on the test's values. Each of `changes` is as for `--set`. */
export function helmTemplate(...changes) {
  const words = ["template", "play", "deploy/helm/noughts", `--namespace=${NAMESPACE}`];
  words.push("--values=tests/deploy/values.yaml", ...changes.map((it) => `--set=${it}`));
  return spawnSync(findProgram("helm"), words, { cwd: ROOT, encoding: "utf8" });
}

/** Gives the manifests, grouped by kind. */
export function render(...changes) {
  const { status, stdout, stderr } = helmTemplate(...changes);
  assert.equal(status, 0, stderr);
  const kinds = {};
  for (const manifest of parseAllDocuments(stdout).map((document) => document.toJS())) {
    (kinds[manifest.kind] ??= []).push(manifest);
  }
  return kinds;
}

export const selects = (selector, labels = {}) =>
  Object.entries(selector).every(([name, value]) => labels[name] === value);

/** Stands in for a cluster that has these manifests, and these Secrets and ConfigMaps by name. */
export class Cluster {
  constructor(test, manifests, files) {
    Object.assign(this, { test, manifests, files });
    this.pods = manifests.Deployment.flatMap(({ spec }) =>
      Array.from({ length: spec.replicas }, () => new Pod(this, spec.template)),
    );
  }

  podsOf(service) {
    return this.pods.filter(({ container }) => container.args[1] === service);
  }

  /** The pods whose addresses DNS gives for a Service, by the Service's name. */
  records(pods = this.pods) {
    const headless = this.manifests.Service.filter(({ spec }) => spec.clusterIP === "None");
    return new Map(
      headless.map(({ metadata, spec }) => [
        `${metadata.name}.${NAMESPACE}.svc`,
        pods.filter(({ labels }) => selects(spec.selector, labels)),
      ]),
    );
  }

  /** Runs the hook as if the `running` pods were up. Gives its exit status and its log. */
  check({ running, hasDns = true }) {
    const pod = new Pod(this, this.manifests.Job[0].spec.template);
    const hosts = [`${ownAddress()} kubernetes.default.svc`];
    for (const [name, pods] of this.records([...running, pod])) {
      hosts.push(...pods.map(({ address }) => `${address} ${name}`));
    }
    writeFileSync(join(pod.folder, "hosts"), hasDns ? `${hosts.join("\n")}\n` : "");
    symlinkSync(BINARY, join(pod.folder, "noughts"));
    const { words, env } = pod.prepare();
    env.PATH = `${pod.folder}:/usr/bin:/bin`;
    Object.assign(env, { LD_PRELOAD: "libnss_wrapper.so", NSS_WRAPPER_HOSTS: "hosts" });
    const [program, ...flags] = [...pod.container.command, ...words];
    const options = { cwd: pod.folder, env, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(program, flags, options);
    return { status, log: stdout + stderr };
  }
}

class Pod extends Server {
  address = ownAddress();
  url = `http://${this.address}:${outside(8080)}`;
  log = "";

  constructor(cluster, { metadata, spec }) {
    super();
    Object.assign(this, { cluster, spec, labels: metadata?.labels, container: spec.containers[0] });
    cluster.test.after(() => this.dispose());
  }

  /** Writes the volumes, and gives the arguments and variables as they must be outside the pod. */
  prepare() {
    for (const mount of this.container.volumeMounts) {
      const { secret, configMap } = this.spec.volumes.find(({ name }) => name === mount.name);
      const data = this.cluster.files[secret?.secretName ?? configMap.name];
      const items = secret?.items ?? Object.keys(data).map((key) => ({ key, path: key }));
      const folder = join(this.folder, mount.mountPath);
      mkdirSync(folder, { recursive: true });
      for (const { key, path } of items) writeFileSync(join(folder, path), data[key]);
    }
    const variables = this.container.env.map(({ name, value }) => [name, this.#translate(value)]);
    const words = this.container.args.map((word) => this.#translate(word));
    return { words, env: Object.fromEntries(variables) };
  }

  /** A Service's URL becomes a list, since nss_wrapper is not safe for several lookups at once. */
  #translate(text) {
    for (const { mountPath } of this.container.volumeMounts) {
      text = text.replace(mountPath, join(this.folder, mountPath));
    }
    return text
      .replace(/^0\.0\.0\.0:(\d+)$/, (_, port) => `${this.address}:${outside(port)}`)
      .replace(/^http:\/\/(.+):(\d+)$/, (_, name, port) => {
        const pods = this.cluster.records().get(name);
        assert.ok(pods?.length, `${name} is not a headless Service with pods`);
        return pods.map(({ address }) => `http://${address}:${outside(port)}`).join();
      });
  }

  start() {
    const { words, env } = this.prepare();
    const options = { cwd: this.folder, env, stdio: ["ignore", "ignore", "pipe"] };
    this.process = spawn(BINARY, words, options);
    this.process.stderr.on("data", (text) => (this.log += text));
    this.exited = once(this.process, "exit");
  }

  /** Fetches a path from a port that the container declares. */
  get({ port, path }, timeoutSeconds = 5) {
    const { containerPort } = this.container.ports.find(({ name }) => name === port);
    const signal = AbortSignal.timeout(1000 * timeoutSeconds);
    return fetch(`http://${this.address}:${outside(containerPort)}${path}`, { signal });
  }

  /** The HTTP status that a probe gets, such as `probe("readiness")`, or null for no answer. */
  async probe(kind) {
    assert.equal(this.process.exitCode, null, `${this.container.args[1]} exited: ${this.log}`);
    const { httpGet, timeoutSeconds = 1 } = this.container[`${kind}Probe`];
    const response = await this.get(httpGet, timeoutSeconds).catch(() => null);
    return response && response.status;
  }
}
