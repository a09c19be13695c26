import { CONTROLLERS } from "@/lib/controllers/controllers";
import { contentsOf } from "@/lib/kube/catalog/contents";
import { NO_CHECK, type HealthCheck } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { makeRef, parseKindKey, type KindKey } from "@/lib/model/ref";
import type { Inferred, Resource, Unit } from "@/lib/model/unit";

const WORKLOAD_CHECK: HealthCheck = { origin: "built-in", label: "built-in", proves: "readiness" };

const RANKS = { crds: -2, operator: -1, resource: Number.MAX_SAFE_INTEGER } as const;

/** Adds what the catalog says that a unit's unread charts and remote manifests hold. */
export function addInferredResources(unit: Unit): void {
  if (unit.contents === "inventory") return;
  for (const from of unit.unread) {
    const contents = contentsOf(from);
    const place = contents && CONTROLLERS[unit.controller].placeUnread(unit, from);
    if (!contents || !place) continue;
    const { wave, skipsDryRun } = place;
    const { entry, guess, holds } = contents;
    const standIn = (part: Inferred["part"], kind: KindKey, name: string): Resource => {
      const { group, kind: kindName } = parseKindKey(kind);
      const namespace = part === "crds" ? undefined : (from.namespace ?? unit.namespace);
      return {
        ref: makeRef(group, kindName, namespace, name, unit.cluster),
        kind,
        version: part === "resource" ? "" : "v1",
        source: from.source ?? unit.source,
        chart: from.name,
        unit,
        wave,
        rank: RANKS[part],
        skipsDryRun,
        check: part === "operator" ? (unit.unreadCheck ?? WORKLOAD_CHECK) : NO_CHECK,
        inferred: { operator: entry.id, part, from, guess },
      };
    };
    const isNew = (kind: KindKey) =>
      !wave.resources.some((resource) => resource.inferred?.operator === entry.id && resource.kind === kind);
    const [group] = entry.groups;
    if (contents.operator && isNew(KIND.deployment))
      wave.resources.unshift(standIn("operator", KIND.deployment, entry.id));
    if (contents.crds && group && isNew(KIND.crd)) wave.resources.unshift(standIn("crds", KIND.crd, `*.${group}`));
    if (holds && isNew(holds)) wave.resources.push(standIn("resource", holds, entry.id));
  }
}
