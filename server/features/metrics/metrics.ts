import { Gauge as PrometheusGauge, Registry } from "prom-client";
import type { EstateView } from "@/lib/view/views";
import { groupBy } from "@/lib/base/collections";
import { silencedUnits } from "@/lib/features/wallboard/silenced";
import type { Finding } from "@/lib/model/finding";
import { unitId } from "@/lib/model/ref";
import { isTroubled, UNIT_STATES } from "@/lib/model/report";
import { version } from "@/package.json";

/** However much breaks at once, Prometheus gets no more series of findings than this. */
const MOST_UNIT_SERIES = 200;

const UNREAD_STATES = ["forbidden", "failed", "stale"] as const;

interface Gauge {
  name: string;
  help: string;
  samples: { labels?: Record<string, string>; value: number }[];
}

const gauge = (name: string, help: string, samples: Gauge["samples"] | number): Gauge => ({
  name: `wavegate_${name}`,
  help,
  samples: typeof samples === "number" ? [{ value: samples }] : samples,
});

/** In the order in which each set first appears. */
function counted(labelSets: Record<string, string>[]): Gauge["samples"] {
  const groups = groupBy(labelSets, (labels) => JSON.stringify(labels));
  return [...groups.values()].map((group) => ({ labels: group[0], value: group.length }));
}

function unitGauges({ units }: EstateView): Gauge[] {
  const silenced = silencedUnits(units);
  const states = units.map(({ id, state }) => (silenced.has(id) ? "silenced" : state));
  const samples = [...UNIT_STATES, "silenced"].map((state) => ({
    labels: { state },
    value: states.filter((each) => each === state).length,
  }));
  const tiles = units
    .filter(({ id, state }) => isTroubled(state) && !silenced.has(id))
    .map(({ id, project = "", cluster, state, reported }) => ({
      labels: { unit: id, project, destination: cluster, state, reported: reported?.means ?? "" },
      value: 1,
    }));
  return [
    gauge("units", "Units by state.", samples),
    gauge("unit_trouble", "1 for each unit that has a tile on the wallboard.", tiles),
  ];
}

function findingGauges({ units }: EstateView, findings: Finding<string>[]): Gauge[] {
  const byId = new Map(units.map((unit) => [unit.id, unit]));
  const alarms = findings.flatMap(({ when, severity, rule, unit: subject, causeUnit }) => {
    const owner = subject ?? causeUnit;
    const unit = owner && byId.get(unitId(owner));
    return when === "now" && severity !== "note" && !unit?.silenced ? { rule, severity, unit } : [];
  });
  const byRule = counted(alarms.map(({ rule, severity }) => ({ rule, severity })));
  const byUnit = counted(
    alarms.map(({ rule, severity, unit }) => ({
      unit: unit?.id ?? "",
      project: unit?.project ?? "",
      destination: unit?.cluster ?? "",
      rule,
      severity,
    })),
  );
  return [
    gauge("findings", "Errors and warnings about now, but for those of silenced units.", byRule),
    gauge("unit_findings", `The same by unit, for the worst ${MOST_UNIT_SERIES}.`, byUnit.slice(0, MOST_UNIT_SERIES)),
    gauge("unit_findings_omitted", "Series left out of wavegate_unit_findings.", byUnit.slice(MOST_UNIT_SERIES).length),
  ];
}

function clusterGauges({ clusters }: EstateView): Gauge[] {
  // Anyone who writes an Application can name a destination, so only those that Wavegate was given have series.
  const given = clusters.filter(({ connection }) => connection && connection.state !== "recorded");
  const connected = given.map(({ id, connection }) => ({
    labels: { destination: id },
    value: Number(connection?.state === "live"),
  }));
  const unread = given.flatMap(({ id, gaps }) =>
    UNREAD_STATES.map((state) => ({
      labels: { destination: id, state },
      value: gaps.filter(({ coverage }) => coverage.state === state).length,
    })),
  );
  return [
    gauge("cluster_connected", "1 while the cluster is being watched.", connected),
    gauge("unread_kinds", "Kinds that are needed and not being watched, by cause.", unread),
  ];
}

/** The format can escape a line feed, but no other control character. */
const printableLabels = (labels: Record<string, string> = {}) =>
  Object.fromEntries(Object.entries(labels).map(([name, text]) => [name, text.replace(/(?!\n)\p{Cc}/gu, "")]));

/** Each scrape has a registry of its own, since it holds only what its viewer may see. */
function exposition(gauges: readonly Gauge[]): Promise<string> {
  const registry = new Registry();
  for (const { name, help, samples } of gauges) {
    const labelNames = Object.keys(samples[0]?.labels ?? {});
    const metric = new PrometheusGauge({ name, help, labelNames, registers: [registry] });
    // A gauge without labels starts with a sample of 0.
    if (labelNames.length === 0) metric.remove();
    for (const { labels, value } of samples) metric.set(printableLabels(labels), value);
  }
  return registry.metrics();
}

export function metricsOf(estate: EstateView, findings: Finding<string>[]): Promise<string> {
  const isReady = estate.loading.length === 0;
  const unresolved = gauge("unresolved_sources", "Sources that could not be read.", estate.unresolved.length);
  return exposition([
    gauge("build_info", "Always 1.", [{ labels: { version }, value: 1 }]),
    gauge("ready", "1 once the whole estate has been read.", Number(isReady)),
    gauge("last_analysis_timestamp_seconds", "The moment that the latest analysis is about.", estate.now / 1000),
    gauge("notices", "Troubles of Wavegate's own, such as a full disk.", estate.notices.length),
    ...clusterGauges(estate),
    // A partial view would report faults that are not there, and miss those that are.
    ...(isReady ? [...unitGauges(estate), ...findingGauges(estate, findings), unresolved] : []),
  ]);
}
