import { groupBy, memoize } from "@/lib/base/collections";
import { isSameData } from "@/lib/base/same-data";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { servesVersion, undeclaredFields } from "@/lib/kube/crd-schema";
import { KIND } from "@/lib/model/kinds";
import { clusterOf, refKey } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import {
  API_NEEDS,
  nonEmpty,
  type Gap,
  type InferredNeed,
  type NeedType,
  type Offer,
  type Offers,
} from "../needs/need";
import { declaredOrder } from "../order/declared-order";
import type { Running } from "../order/events";
import { solve } from "../order/solve";
import { consumingUnit, structureOf, type Structure } from "../structure/structure";
import type { Change } from "./change";

/** The needs that an upgrade of their provider brings back, where the author has put that provider first. */
const ON_UPGRADE: readonly NeedType[] = [...API_NEEDS, "object", "service", "declared"];

/** The version or the fields that a custom resource uses, and that an old CRD lacks. */
export function lackedBy(crd: Resource | undefined, { object, version }: Resource): string[] {
  if (!crd?.object || !object || crd.kind !== KIND.crd) return [];
  return servesVersion(crd.object, version) ? undeclaredFields(object, crd.object, version) : [`version ${version}`];
}

export function runningIn({ before, edits, removals }: Change): Running {
  return (resource) => {
    if (removals.size > 0 && removals.has(refKey(resource.ref))) return undefined;
    const { child } = resource;
    const action = edits.get(resource)?.action;
    if (!child) return action === undefined ? "kept" : action === "update" ? "updated" : undefined;
    const old = before.byId.get(child.id);
    return old && (isSameData(old.definition.spec, child.definition.spec) ? "kept" : "updated");
  };
}

/**
 * The needs of the new revision that the cluster does not meet already. One of an upgrade whose provider the author
 * put first is quiet: its gate is at fault, and no race.
 */
function openNeeds(change: Change): InferredNeed[] {
  const { before, after, edits, changed, live } = change;
  const syncing = new Set<Unit | undefined>(changed.map(({ unit }) => unit));
  const isNew = (resource: Resource) => {
    if (resource.wave.step < 0) return !before.byId.has(resource.unit.id);
    return edits.get(resource)?.action === "create" && !live.get(resource.ref);
  };
  const wasProvided = memoize(({ kind, ref }: Resource) => {
    const context = before.inference().contexts.get(clusterOf(ref));
    return context?.inventory.ofKind(kind).length || context?.providers.of("crd", kind);
  });
  const upgraded = memoize((offers: Offers) =>
    nonEmpty(
      offers.filter(
        ({ resource, event }) => event !== "applied" && (edits.has(resource) || syncing.has(resource.child)),
      ),
    ),
  );
  const isFirst = ({ resource }: Offer, consumer: Resource) => declaredOrder(resource, consumer)?.providerFirst;

  return after.inference().needs.flatMap((need): InferredNeed | [] => {
    const { type, consumer, offers } = need;
    if (type === "depends-on") {
      const dependency = consumer.child?.dependsOn.find(({ unit }) => unit === offers[0].resource.child);
      // An expression that compares versions holds only in a change that gives the dependent a new one.
      const isSameVersion =
        dependency?.check &&
        isSameData(before.byId.get(consumer.child?.id ?? "")?.definition, consumer.child?.definition);
      return isNew(offers[0].resource) || !(dependency?.passesOldRevision ?? isSameVersion) ? need : [];
    }
    if (type === "wait" && consumer.child) return need;
    if (!edits.has(consumer) && !(consumer.wave.step < 0 && isNew(consumer))) return [];
    if (offers.every(({ resource }) => isNew(resource))) {
      // A provider that is only renamed or moved has left its API on the cluster.
      return type === "crd" && wasProvided(consumer) ? [] : need;
    }
    if (type === "crd" && offers.every(({ resource }) => lackedBy(edits.get(resource)?.old, consumer).length > 0)) {
      // The dry run looks for the kind and its version, and passes any field that the server does not judge.
      const oldCrd = edits.get(offers[0].resource)?.old?.object;
      const isNewVersion = oldCrd && !servesVersion(oldCrd, consumer.version);
      const moment = isNewVersion || consumer.unit.dryRun === "step" ? need.moment : "apply";
      const [lacked] = lackedBy(edits.get(offers[0].resource)?.old, consumer);
      const isRefused =
        isNewVersion || CONTROLLERS[consumer.unit.controller].lifecycle.applying(consumer).method === "server";
      const quiet = offers.some((offer) => isFirst(offer, consumer));
      return { ...need, moment, quiet, strength: isRefused ? "hard" : "soft", upgrade: { lacked } };
    }
    const providers = ON_UPGRADE.includes(type) && !need.registration && !need.quiet ? upgraded(offers) : undefined;
    return providers?.some((offer) => isFirst(offer, consumer))
      ? { ...need, offers: providers, strength: "soft", quiet: true, upgrade: {} }
      : [];
  });
}

/** A kind is missing only if this change is the first to use it, and no CRD of it is left from before. */
function openGaps({ before, after, edits, removals, live }: Change): Gap[] {
  return after.inference().gaps.filter(({ consumer, crd, inactive }) => {
    if (crd || edits.get(consumer)?.action !== "create") return false;
    const cluster = clusterOf(consumer.ref);
    const isServed = after.estate.clusters.get(cluster)?.served?.has(consumer.kind);
    if (isServed || live.cluster(cluster).list(consumer.kind).length > 0) return false;
    const old = inactive ? undefined : before.inference().contexts.get(cluster)?.providers.of("crd", consumer.kind);
    if (old) return old.every(({ resource }) => removals.has(refKey(resource.ref)));
    return !before.ofKind(consumer.kind).some(({ ref }) => clusterOf(ref) === cluster);
  });
}

/** The new revision's structure, with just the needs that this change opens, solved for units that already run. */
export function changeStructure(change: Change): Structure {
  const { units, translations, links, inference } = change.after;
  const solution = solve(units, openNeeds(change), runningIn(change));
  const needsByUnit = groupBy(solution.needs, consumingUnit);
  return structureOf({ ...inference(), ...solution, gaps: openGaps(change), units, needsByUnit }, translations, links);
}
