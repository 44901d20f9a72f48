// Runs a real Prometheus beside real servers, and finds the dashboards' queries for it.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { parse, stringify } from "yaml";
import { files } from "../../deploy/grafana/dashboards.js";
import { findProgram, runDuring } from "../web/programs.js";
import { ownAddress, ROOT } from "../web/server.js";

export const dashboards = Object.values(files).map((text) => JSON.parse(text));

const FOLDER = join(ROOT, "deploy/prometheus");
export const readYaml = (name) => parse(readFileSync(join(FOLDER, name), "utf8"));
export const metricsAddress = (server) => server.listen.replace(/\d+$/, "19464");

/** Waits until `findProblems` finds none. The limit is generous, since the machine may be busy. */
export async function untilNone(findProblems) {
  const deadline = Date.now() + 60_000;
  for (;;) {
    const problems = await findProblems();
    if (problems.length === 0) return;
    assert.ok(Date.now() < deadline, problems.join("\n"));
    await pause(100);
  }
}

/** Gives a function that queries Prometheus, once Prometheus has scraped every replica. */
export async function startPrometheus(t, replicas) {
  const config = readYaml("prometheus.yml");
  Object.assign(config.global, { scrape_interval: "1s", evaluation_interval: "1s" });
  config.rule_files = config.rule_files.map((name) => join(FOLDER, name));
  for (const group of config.scrape_configs[0].static_configs) {
    group.targets = replicas[group.labels.service]?.map(metricsAddress) ?? [];
  }
  const address = `${ownAddress()}:19090`;
  await runDuring(t, (folder) => {
    writeFileSync(join(folder, "prometheus.yml"), stringify(config));
    const flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"];
    return { program: "prometheus", flags: [...flags, `--web.listen-address=${address}`] };
  });
  async function ask(query) {
    const response = await fetch(
      `http://${address}/api/v1/query?${new URLSearchParams({ query })}`,
    );
    assert.ok(response.ok, `${query}: ${await response.clone().text()}`);
    return (await response.json()).data.result;
  }
  await untilNone(async () => {
    const up = await ask("up == 1").catch(() => []);
    return up.length === Object.values(replicas).flat().length ? [] : [`${up.length} are scraped`];
  });
  return ask;
}

/** Has the database refuse to store one room again, so that a move in it is the server's fault. */
export async function breakRoom(server, roomId) {
  const database = server.flags.find((it) => it.startsWith("--database-url=")).split("=")[1];
  const refuse = `ALTER TABLE noughts_rooms.rooms ADD CHECK (id <> '${roomId}') NOT VALID`;
  await promisify(execFile)(findProgram("psql"), ["--no-psqlrc", "--command", refuse, database]);
}

/** The labels that a legend or an annotation fills in, or that a link does. */
export function labelsIn(text) {
  const pattern = /\{\{(\w+)\}\}|labels\.(\w+)/g;
  return Array.from(text.matchAll(pattern), ([, inLegend, other]) => inLegend ?? other);
}

export function panelQueries() {
  const panels = dashboards.flatMap((it) => it.panels);
  return panels
    .filter(({ datasource }) => datasource?.type === "prometheus")
    .flatMap(({ title, targets, fieldConfig }) =>
      targets.map(({ expr, legendFormat }) => ({
        title,
        legend: legendFormat,
        expr: expr.replaceAll(/\$__(rate_interval|range)\b/g, "5m"),
        labels: labelsIn(JSON.stringify([legendFormat, fieldConfig.defaults.links])),
      })),
    );
}

/** The choices that Grafana would offer for a variable, of which it starts at the first. */
export async function variableValues(ask, name) {
  const { query } = dashboards.flatMap((it) => it.templating.list).find((it) => it.name === name);
  const [, series, label] = query.match(/^label_values\((.+), (\w+)\)$/);
  return (await ask(`count by (${label}) (${series})`)).map(({ metric }) => metric[label]).sort();
}
