import { compareText, once } from "@/lib/base/collections";
import { Live } from "@/lib/model/live";
import type { Report, UnitSummary } from "@/lib/model/report";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import { controllerInstalls, unmanagedInstalls } from "../rules/shared/installs";
import type { Cell } from "../status/cells";
import type { Pass } from "../status/pass";
import { actualOfResource } from "../status/unit-actual";
import { headOf } from "./head";
import { afterIgnores } from "./ignores";
import { healthChecks, plan, resourceHealth } from "./listings";
import { nodeId } from "./node-id";
import { search } from "./search";
import { stories } from "./stories";
import { unitDetail } from "./unit-detail";
import { unitSummary, worstFirst } from "./unit-summary";

/** Most units are in the same state, so this is nearly the order in which they are listed. */
const unitsByName: Cell<undefined, Unit[]> = (_, { structure }) =>
  structure.units.toSorted((a, b) => compareText(a.ref.name, b.ref.name));

const summaries: Cell<undefined, UnitSummary[]> = (_, tracker) =>
  tracker
    .read(unitsByName, undefined)
    .map((unit) => tracker.read(unitSummary, unit))
    .sort(worstFirst);

const operators: Cell<undefined, ReturnType<Report["operators"]>> = (_, tracker) => {
  if (tracker.estate.clusters.size === 0) return [];
  const managed = [...tracker.structure.operators.keys()]
    .filter(({ inferred }) => !inferred)
    .map((resource) => ({ ref: resource.ref, actual: tracker.read(actualOfResource, resource) }));
  return [...managed, ...tracker.read(unmanagedInstalls, undefined), ...tracker.read(controllerInstalls, undefined)]
    .filter(({ actual }) => actual.state !== "unknown")
    .map(({ ref, actual }) => ({ ref, uid: tracker.live.get(ref)?.metadata.uid, ready: actual.state === "ready" }));
};

export function reportOf(pass: Pass): Report {
  const { structure, estate } = pass;
  const { findings, ignored, diagnostics } = pass.read(afterIgnores, undefined);
  const byId = once(() => new Map(diagnostics.map(({ finding, draft }) => [finding.id, draft])));
  return {
    ...headOf(pass),
    findings,
    ignored,
    stories: () => pass.read(stories, undefined),
    units: () => pass.read(summaries, undefined),
    detail(id) {
      const unit = structure.byId.get(id);
      return unit && pass.read(unitDetail, unit);
    },
    plan: () => pass.read(plan, undefined),
    resources: () => pass.read(resourceHealth, undefined),
    healthChecks: () => pass.read(healthChecks, undefined),
    search(query, limit, within) {
      structure.restoreLinks();
      return search(within ? structure.units.filter(({ id }) => within(id)) : structure.units, query, limit);
    },
    problems(finding) {
      structure.restoreLinks();
      return byId().get(finding)?.problems?.() ?? [];
    },
    settings: (finding) => byId().get(finding)?.settings ?? [],
    operators: () => pass.read(operators, undefined),
    objects(id, node) {
      const unit = structure.byId.get(id);
      const translation = structure.translations.get(id);
      // The translation has the latest manifests. The catalog's stand-ins are in the linked unit alone.
      const resource = [translation, unit]
        .flatMap((one) => (one ? resourcesOf(one) : []))
        .find((one) => nodeId(one) === node);
      if (!resource) return undefined;
      const live = new Live(estate.clusters, estate.now).get(resource.ref);
      return { wanted: resource.source ? resource.object : undefined, live };
    },
  };
}
