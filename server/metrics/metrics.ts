import type { EstateView } from "@/lib/api/views";
import { groupBy } from "@/lib/model/collections";
import type { Finding } from "@/lib/model/finding";
import { unitId } from "@/lib/model/ref";
import { UNIT_STATES } from "@/lib/model/report";
import type { Call } from "@/server/http/route";
import { exposition, type Gauge } from "./exposition";

/** However much breaks at once, Prometheus gets no more series than this for it. */
const MOST_UNIT_SERIES = 200;

const gauge = (name: string, help: string, samples: Gauge["samples"] | number): Gauge => ({
  name: `wavegate_${name}`,
  help,
  samples: typeof samples === "number" ? [{ value: samples }] : samples,
});

function counted(labelSets: Record<string, string>[]): Gauge["samples"] {
  const groups = groupBy(labelSets, (labels) => JSON.stringify(labels));
  return [...groups.values()].map((group) => ({ labels: group[0], value: group.length }));
}

function estateGauges({ units }: EstateView, findings: Finding<string>[]): Gauge[] {
  const byId = new Map(units.map((unit) => [unit.id, unit]));
  const alarms = findings.flatMap(({ when, severity, rule, unit: subject, causeUnit }) => {
    const owner = subject ?? causeUnit;
    const unit = owner && byId.get(unitId(owner));
    return when === "now" && severity !== "note" && !unit?.silenced ? { rule, severity, unit } : [];
  });
  const byUnit = counted(
    alarms.map(({ rule, severity, unit }) => ({
      ...{ unit: unit?.id ?? "", project: unit?.project ?? "", destination: unit?.cluster ?? "" },
      ...{ rule, severity },
    })),
  );
  const heard = units.filter(({ silenced }) => !silenced);
  const states = UNIT_STATES.map((state) => ({
    labels: { state },
    value: heard.filter((unit) => unit.state === state).length,
  }));
  const byRule = counted(alarms.map(({ rule, severity }) => ({ rule, severity })));
  return [
    gauge("units", "Units by state.", [
      ...states,
      { labels: { state: "silenced" }, value: units.length - heard.length },
    ]),
    gauge("findings", "Errors and warnings about now, but for those of silenced units.", byRule),
    gauge("unit_findings", `The same by unit, for the worst ${MOST_UNIT_SERIES}.`, byUnit.slice(0, MOST_UNIT_SERIES)),
    gauge("unit_findings_omitted", "Series left out of wavegate_unit_findings.", byUnit.slice(MOST_UNIT_SERIES).length),
  ];
}

export function metricsOf(estate: EstateView, findings: Finding<string>[]): string {
  const isReady = estate.loading.length === 0;
  const connections = estate.clusters.flatMap(({ id, connection }) =>
    connection ? { labels: { destination: id }, value: Number(connection.state === "live") } : [],
  );
  return exposition([
    gauge("ready", "1 once the whole estate has been read.", Number(isReady)),
    gauge("last_analysis_timestamp_seconds", "The moment that the latest analysis is about.", estate.now / 1000),
    gauge("notices", "Troubles of Wavegate's own, such as an unreachable Git host.", estate.notices.length),
    gauge("cluster_connected", "1 while the cluster is being watched.", connections),
    // A partial view would report faults that are not there, and miss those that are.
    ...(isReady ? estateGauges(estate, findings) : []),
  ]);
}

export function metricsRoute(call: Call): Response {
  const { estate, view } = call.feed().current();
  return new Response(metricsOf(estate, view.findings().findings), {
    headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8", "cache-control": "no-store" },
  });
}
