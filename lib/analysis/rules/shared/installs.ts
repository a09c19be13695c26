import type { Cell, Tracker } from "@/lib/analysis/status/cells";
import { actualOfResource } from "@/lib/analysis/status/unit-actual";
import { operatorWords, providerPhrase } from "@/lib/analysis/wording/phrases";
import { uniqueBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { operatorActual } from "@/lib/kube/readiness/actual";
import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { mention, say, type Message } from "@/lib/model/message";
import { refKey, refOf, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";

/** An operator, whether or not a unit manages it. */
export interface Install {
  ref: Ref;
  name: Message;
  actual: Actual;
  resource?: Resource;
  /** For a GitOps controller: the units that cannot sync without it. */
  serves?: Unit[];
}

export function installsIn(unit: Unit, tracker: Tracker): Install[] {
  const { structure } = tracker;
  return resourcesOf(unit)
    .filter(
      (resource) =>
        !resource.inferred && (structure.operators.has(resource) || resource.ref.group === "pkg.crossplane.io"),
    )
    .map((resource) => ({
      ref: resource.ref,
      name: providerPhrase(resource, structure),
      actual: tracker.read(actualOfResource, resource),
      resource,
    }));
}

/** The packages that no unit manages. */
export const unmanagedInstalls: Cell<undefined, Install[]> = (_, { structure, estate, live }) => {
  const managed = new Set([...structure.operators.keys()].map(({ ref }) => refKey(ref)));
  return [...estate.clusters.keys()].flatMap((cluster) =>
    [KIND.subscription, KIND.clusterExtension]
      .flatMap((kind) => live.cluster(cluster).list(kind))
      .map((object) => ({ ref: refOf(object, cluster), name: textAt(object, "spec", "name") ?? object.metadata.name }))
      .filter(({ ref }) => !managed.has(refKey(ref)))
      .map(({ ref, name }) => ({ ref, name: [mention(ref, operatorWords(name))], actual: operatorActual(ref, live) })),
  );
};

/** The workloads of the GitOps controllers themselves. */
export const controllerInstalls: Cell<undefined, Install[]> = (_, { structure, estate, live }) => {
  const installs = new Map<string, Install & { serves: Unit[] }>();
  const placeOf = ({ ref }: Unit) => `${ref.kind} ${ref.namespace} ${ref.cluster}`;
  for (const sample of uniqueBy(structure.units, placeOf)) {
    const controller = CONTROLLERS[sample.controller];
    for (const ref of controller.workloads(sample, live, estate)) {
      const name = say`${controller.title}'s own ${mention(ref, ref.name.replace(/^argocd-/, ""))}`;
      const install = installs.get(refKey(ref)) ?? { ref, name, actual: operatorActual(ref, live), serves: [] };
      install.serves.push(...structure.units.filter((unit) => placeOf(unit) === placeOf(sample)));
      installs.set(refKey(ref), install);
    }
  }
  return [...installs.values()];
};
