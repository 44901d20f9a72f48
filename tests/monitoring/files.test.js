// The monitoring files: valid, and in agreement with each other and with the Compose file.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { files } from "../../deploy/grafana/dashboards.js";
import { findProgram } from "../web/programs.js";
import { ROOT } from "../web/server.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const readYaml = (path) => parse(read(path), { merge: true });

const { services } = readYaml("docker-compose.yml");
const alerts = readYaml("deploy/prometheus/alerts.yml").groups.flatMap(({ rules }) => rules);

function promtool(...words) {
  const options = { cwd: ROOT, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(findProgram("promtool"), words, options);
  assert.equal(status, 0, stdout + stderr);
}

/** The file of the project that a container sees at `path`. */
function mounted(name, path) {
  const mounts = services[name].volumes.map((volume) => volume.split(":"));
  const [source, target] = mounts.find(([, target]) => path.startsWith(target)) ?? [];
  assert.ok(source, `${name} has nothing at ${path}`);
  return path.replace(target, source);
}

test("promtool accepts the configuration and the rules", () => {
  promtool("check", "config", mounted("prometheus", "/etc/prometheus/prometheus.yml"));
});

test("every alert says what to do, and has a case where it fires and one where it does not", () => {
  const { tests } = readYaml("deploy/prometheus/alerts.test.yml");
  const cases = tests.flatMap((group) => group.alert_rule_test);
  for (const { alert, annotations } of alerts) {
    assert.ok(annotations.action, `${alert} does not say what to do`);
    const own = cases.filter(({ alertname }) => alertname === alert);
    const firing = own.filter(({ exp_alerts }) => exp_alerts?.length > 0);
    assert.ok(firing.length > 0, `no case fires ${alert}`);
    assert.ok(firing.length < own.length, `no case leaves ${alert} quiet`);
  }
  promtool("test", "rules", "deploy/prometheus/alerts.test.yml");
});

test("Prometheus scrapes every Noughts container, under its service's name", () => {
  const [{ static_configs }] = readYaml("deploy/prometheus/prometheus.yml").scrape_configs;
  const scraped = static_configs.flatMap(({ targets, labels }) =>
    targets.map((target) => `${labels.service} at ${target}`),
  );
  const running = Object.entries(services)
    .filter(([, { build }]) => build)
    .map(([name, { command, environment }]) => {
      return `${command[1]} at ${environment.NOUGHTS_METRICS_LISTEN.replace("0.0.0.0", name)}`;
    });
  assert.deepEqual(scraped.sort(), running.sort());
});

test("Grafana is given the dashboards that `npm run dashboards` builds", () => {
  const provider = mounted("grafana", "/etc/grafana/provisioning/dashboards/noughts.yml");
  const folder = mounted("grafana", readYaml(provider).providers[0].options.path);
  assert.deepEqual(readdirSync(join(ROOT, folder)).sort(), Object.keys(files).sort());
  for (const [name, text] of Object.entries(files)) {
    assert.ok(read(join(folder, name)) === text, `${name} is stale; run npm run dashboards`);
  }
  const home = services.grafana.environment.GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH;
  assert.ok(existsSync(join(ROOT, mounted("grafana", home))));
});

test("the dashboards' data sources, variables and links all lead somewhere", () => {
  const sources = mounted("grafana", "/etc/grafana/provisioning/datasources/noughts.yml");
  const { datasources } = readYaml(sources);
  const published = Object.values(services).flatMap(({ ports }) => ports ?? []);
  for (const { hostname, port } of datasources.map(({ url }) => new URL(url))) {
    assert.deepEqual(services[hostname].ports, [`127.0.0.1:${port}:${port}`]);
  }
  for (const [file, text] of Object.entries(files)) {
    const { panels, templating } = JSON.parse(text);
    for (const { title, datasource } of panels.filter(({ targets }) => targets)) {
      const isIt = ({ uid, type }) => uid === datasource.uid && type === datasource.type;
      assert.ok(datasources.some(isIt), `${title} has no data source`);
    }
    // Grafana's own variables start with underscores.
    const used = new Set(Array.from(text.matchAll(/\$\{([a-z]\w*)/g), ([, name]) => name));
    assert.deepEqual(used, new Set(templating.list.map(({ name }) => name)));
    for (const [, host] of text.matchAll(/http:\/\/([^/]+)/g)) {
      const isIt = (port) => port.startsWith(`${host}:`);
      assert.ok(published.some(isIt), `${host} is not published`);
    }
    const searches = panels.filter((it) => it.datasource?.type === "jaeger");
    const finds = (key, value) => searches.some(({ targets }) => targets[0][key]?.includes(value));
    const findsBoth = finds("minDuration", "${slow}") && finds("tags", "error=true");
    assert.ok(findsBoth, `${file} lacks slow or failed traces`);
  }
});

test("every panel has a description, and a place on the grid", () => {
  for (const text of Object.values(files)) {
    const panels = JSON.parse(text).panels.filter(({ type }) => type !== "row");
    for (const { title, description, gridPos } of panels) {
      assert.ok(description, `${title} has no description`);
      assert.ok(gridPos.x + gridPos.w <= 24, `${title} is too wide for its row`);
    }
  }
});

test("no search for traces names the gateway, whose name differs with one process", () => {
  for (const [file, text] of Object.entries(files)) {
    assert.doesNotMatch(JSON.stringify(JSON.parse(text).panels), /noughts-gateway/, file);
  }
});
