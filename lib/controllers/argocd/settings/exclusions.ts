import { isFields, textsAt, type Fields } from "@/lib/model/kube";
import { matchesGlob } from "./glob";
import type { ArgoInstance } from "./model";

const ALWAYS_EXCLUDED: Fields[] = [
  { apiGroups: ["events.k8s.io", "metrics.k8s.io"] },
  { apiGroups: [""], kinds: ["Event"] },
  { apiGroups: ["coordination.k8s.io"], kinds: ["Lease"] },
];

const filtersOf = (list: unknown) => (Array.isArray(list) ? list.filter(isFields) : []);

function allows(filter: Fields, field: string, matches: (pattern: string) => boolean): boolean {
  const patterns = textsAt(filter, field);
  return patterns.length === 0 || patterns.some(matches);
}

/** Tells which kinds Argo CD leaves alone, from the parsed `resource.exclusions` and `resource.inclusions`. */
export function exclusionsOf(lists: { exclusions?: unknown; inclusions?: unknown }): ArgoInstance["excludes"] {
  const exclusions = [...ALWAYS_EXCLUDED, ...filtersOf(lists.exclusions)];
  const inclusions = filtersOf(lists.inclusions);
  return (group, kind, server = "") => {
    const coversCluster = (filter: Fields) => allows(filter, "clusters", (pattern) => matchesGlob(pattern, server));
    const covers = (filter: Fields) =>
      allows(filter, "kinds", (pattern) => pattern === "*" || pattern === kind) &&
      allows(filter, "apiGroups", (pattern) => matchesGlob(pattern, group)) &&
      coversCluster(filter);
    return exclusions.some(covers) || (inclusions.some(coversCluster) && !inclusions.some(covers));
  };
}
