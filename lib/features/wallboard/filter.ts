import { matchesPattern } from "@/lib/model/selector";
import type { ClusterSummary, UnitSummary } from "@/lib/model/report";
import { clusterName } from "@/lib/view/words";

const FILTER_NAMES = ["cluster", "project", "namespace", "label"] as const;

/** A unit must match one value of each list that has any, and every label. `*` matches any run of characters. */
export type UnitFilter = Record<(typeof FILTER_NAMES)[number], string[]>;

/** A parameter may be repeated, or hold values with commas between them. */
export function filterFrom(valuesOf: (name: string) => string[]): UnitFilter {
  const list = (name: string) => valuesOf(name).flatMap((value) => value.match(/[^,\s]+/g) ?? []);
  return { cluster: list("cluster"), project: list("project"), namespace: list("namespace"), label: list("label") };
}

/** `key`, `!key`, `key=value` or `key!=value`. */
function hasLabel(labels: Record<string, string>, term: string): boolean {
  const [, absent, key = "", sign, pattern = ""] = /^(!?)([^!=]*)(!=|==?)?(.*)$/.exec(term) ?? [];
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  const matches = value !== undefined && (!sign || matchesPattern(pattern, value));
  return absent || sign === "!=" ? !matches : matches;
}

export function passes(unit: UnitSummary<string>, filter: UnitFilter, clusters: readonly ClusterSummary[]): boolean {
  const cluster = clusters.find(({ id }) => id === unit.cluster);
  const fits = (patterns: string[], ...texts: (string | undefined)[]) =>
    patterns.length === 0 || patterns.some((pattern) => texts.some((text) => text && matchesPattern(pattern, text)));
  return (
    fits(filter.cluster, unit.cluster, cluster?.origin, cluster && clusterName(cluster)) &&
    fits(filter.project, unit.project) &&
    fits(filter.namespace, unit.namespace, unit.ref.namespace, ...(unit.otherNamespaces ?? [])) &&
    filter.label.every((term) => hasLabel(unit.labels, term))
  );
}

export function describeFilter(filter: UnitFilter): string[] {
  return FILTER_NAMES.flatMap((name) => (filter[name].length > 0 ? `${name} ${filter[name].join(", ")}` : []));
}
