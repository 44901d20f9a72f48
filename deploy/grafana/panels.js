// The kinds of panel that the dashboards are made of.

import * as common from "@grafana/grafana-foundation-sdk/common";
import * as grafana from "@grafana/grafana-foundation-sdk/dashboard";
import { DataqueryBuilder } from "@grafana/grafana-foundation-sdk/prometheus";
import { PanelBuilder as Stat } from "@grafana/grafana-foundation-sdk/stat";
import { PanelBuilder as Table } from "@grafana/grafana-foundation-sdk/table";
import { PanelBuilder as Text } from "@grafana/grafana-foundation-sdk/text";
import { PanelBuilder as Graph } from "@grafana/grafana-foundation-sdk/timeseries";

const PROMETHEUS = { type: "prometheus", uid: "prometheus" };
const JAEGER = { type: "jaeger", uid: "jaeger" };
/** Links are followed by the operator's browser, so they use the published port. */
const JAEGER_PAGES = "http://127.0.0.1:16686";

export const link = (title, url) =>
  new grafana.DashboardLinkBuilder(title).type("link").url(url).targetBlank(true);

/** A search in Jaeger over the dashboard's time range. Jaeger counts in microseconds. */
export const searchUrl = (search) =>
  `${JAEGER_PAGES}/search?${search}&start=\${__from}000&end=\${__to}000`;
export const searchLink = (title, search) => link(title, searchUrl(search));
export const traceUrl = (id) => `${JAEGER_PAGES}/trace/${id}`;

/** One figure, as it is now. It turns red at `redFrom`. */
export function stat(title, unit, expr, { redFrom, legend = "" } = {}) {
  const steps = [{ value: null, color: redFrom ? "green" : "text" }];
  if (redFrom) steps.push({ value: redFrom, color: "red" });
  return new Stat()
    .title(title)
    .span(4)
    .height(4)
    .unit(unit)
    .graphMode("none")
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["last"]))
    .thresholds(new grafana.ThresholdsConfigBuilder().mode("absolute").steps(steps))
    .datasource(PROMETHEUS)
    .withTarget(new DataqueryBuilder().refId("A").expr(expr).legendFormat(legend).instant());
}

/** `lines` has a query for each legend. */
export function graph(title, unit, lines) {
  const query = ([legend, expr], index) =>
    new DataqueryBuilder().refId("ABCDEF"[index]).expr(expr).legendFormat(legend).range();
  return new Graph()
    .title(title)
    .span(8)
    .height(8)
    .unit(unit)
    .min(0)
    .legend(new common.VizLegendOptionsBuilder().showLegend(true).placement("bottom"))
    .datasource(PROMETHEUS)
    .targets(Object.entries(lines).map(query));
}

/** The traces that a search finds. Each opens in Jaeger, since a viewer may not use Explore. */
export function traces(title, search) {
  const open = link("Open in Jaeger", traceUrl("${__value.raw}")).build();
  // The SDK has no builder for Jaeger's queries.
  const query = { build: () => ({ refId: "A", queryType: "search", limit: 20, ...search }) };
  return new Table()
    .title(title)
    .span(12)
    .height(8)
    .datasource(JAEGER)
    .withTarget(query)
    .overrideByName("traceID", [{ id: "links", value: [open] }]);
}

export const note = (title, markdown) =>
  new Text().title(title).span(24).height(3).mode("markdown").content(markdown);

export const textBox = (name, label) =>
  new grafana.TextBoxVariableBuilder(name).label(label).defaultValue("");

/** A choice among a label's values in the time range. It starts at the first by alphabet. */
export function labelChoice(name, label, series, key) {
  return new grafana.QueryVariableBuilder(name)
    .label(label)
    .datasource(PROMETHEUS)
    .query(`label_values(${series}, ${key})`)
    .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
    .sort(grafana.VariableSort.AlphabeticalAsc);
}

export function choice(name, label, values, first = values[0]) {
  return new grafana.CustomVariableBuilder(name)
    .label(label)
    .values(values.join())
    .current({ text: first, value: first });
}

/** `rows` has the panels for each heading. */
export function dashboard(name, variables, rows) {
  // The SDK's own placement would hide the link in a menu.
  const others = new grafana.DashboardLinkBuilder("Dashboards").placement(undefined);
  const builder = new grafana.DashboardBuilder(`Noughts ${name}`)
    .uid(`noughts-${name}`)
    .tags(["noughts"])
    .readonly()
    .refresh("30s")
    .time({ from: "now-1h", to: "now" })
    .tooltip(grafana.DashboardCursorSync.Crosshair)
    .link(others.type("dashboards").tags(["noughts"]).keepTime(true))
    .variables(variables);
  let id = 0;
  for (const [heading, panels] of Object.entries(rows)) {
    builder.withRow(new grafana.RowBuilder(heading).id(++id));
    for (const panel of panels) builder.withPanel(panel.id(++id));
  }
  return builder.build();
}
