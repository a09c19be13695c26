import { isSameData } from "@/lib/base/same-data";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { schemaOf } from "@/lib/kube/crd-schema";
import { immutableChanges } from "@/lib/kube/immutable-fields";
import { KIND } from "@/lib/model/kinds";
import { valueAt, type KubeObject } from "@/lib/model/kube";
import { clusterOf, kindKey, refKey, type Ref } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import type { Edit, Revisions, UnitChange } from "./change";
import { crdFor } from "./crds";

const withoutNamespace = (object: KubeObject | undefined) =>
  object && { ...object, metadata: { ...object.metadata, namespace: undefined } };

const identityOf = (part: UnreadPart) => ({ ...part, reason: undefined, hint: undefined, source: undefined });

/** Whether two resources for one object apply the same. Only one of them may spell its namespace out. */
export function hasSameContent(a: Resource, b: Resource): boolean {
  if (a.inferred && b.inferred) return isSameData(identityOf(a.inferred.from), identityOf(b.inferred.from));
  return a.object === b.object || isSameData(withoutNamespace(a.object), withoutNamespace(b.object));
}

/** Whether the cluster was read, and lacks the object. */
export function isAbsent(ref: Ref, { live }: Pick<Revisions, "live">): boolean {
  return !live.get(ref) && live.cluster(clusterOf(ref)).knows(kindKey(ref), ref.namespace);
}

function updateOf(resource: Resource, old: Resource, revisions: Revisions): Edit | undefined {
  const { ref, kind, object, unit, version } = resource;
  const { recreates, updates, ignores } = CONTROLLERS[unit.controller].lifecycle.applying(resource);
  if (updates === "no") return undefined;
  const schema = schemaOf(crdFor(resource, revisions.after)?.object, version);
  // A finished Job with a time to live is soon gone, as a hook may be, and is then simply made again.
  const expires =
    old.hook || (kind === KIND.job && valueAt(old.object, "spec", "ttlSecondsAfterFinished") !== undefined);
  const live = revisions.live.get(ref);
  const immutable =
    object && old.object && !isAbsent(ref, revisions) && (live || !expires)
      ? immutableChanges({ kind, old: old.object, fresh: object, live, schema }).filter(
          ({ path }) => !ignores?.(`/${path.replaceAll(".", "/")}`),
        )
      : [];
  return recreates && (recreates.when !== "refused" || immutable.length > 0)
    ? { resource, old, action: "replace", replacedBy: recreates.setting, immutable: [] }
    : { resource, old, action: "update", immutable };
}

const replacedOnEverySync = (resource: Resource) =>
  CONTROLLERS[resource.unit.controller].lifecycle.applying(resource).recreates?.when === "every-sync";

function editsOf(unit: Unit, held: ReadonlyMap<string, Resource>, revisions: Revisions): Edit[] {
  const unchanged: [Resource, Resource][] = [];
  const edits = resourcesOf(unit).flatMap((resource): Edit | [] => {
    if (resource.wave.onlyOnFailure) return [];
    const own = held.get(refKey(resource.ref));
    const old = own ?? revisions.before.holding(resource.ref)[0];
    if (!old) return { resource, action: "create", immutable: [] };
    if (resource.implicit) return [];
    if (!own || !hasSameContent(own, resource)) return updateOf(resource, old, revisions) ?? [];
    unchanged.push([resource, old]);
    return [];
  });
  // A hook runs only in a sync that something else starts.
  if (edits.every(({ resource }) => resource.hook && replacedOnEverySync(resource))) return [];
  const repeated = unchanged.filter(([resource]) => replacedOnEverySync(resource));
  return [...edits, ...repeated.flatMap(([resource, old]) => updateOf(resource, old, revisions) ?? [])];
}

const hidingParts = (unit: Unit | undefined) => unit?.unread.filter(({ stale }) => !stale) ?? [];

/** A part that is unread and asked for in the same way in both revisions is taken to hold the same. */
function unreadBecause(unit: Unit, old: Unit | undefined): string | undefined {
  const [parts, oldParts] = [hidingParts(unit), hidingParts(old)];
  const isRedefined = !isSameData(old?.definition.spec, unit.definition.spec);
  const hides = parts.some(({ dataOnly }) => !dataOnly);
  if (isSameData(parts.map(identityOf), oldParts.map(identityOf)) && !(hides && isRedefined)) return undefined;
  const part = [...parts, ...oldParts].find(({ dataOnly }) => !dataOnly);
  return part && `${part.type === "chart" ? "the chart " : ""}${part.name} was not read`;
}

function changeOf(unit: Unit, old: Unit | undefined, revisions: Revisions): UnitChange | undefined {
  if (unit.failures.length > 0) {
    const isAsBefore = isSameData(
      old?.failures.map(({ message }) => message),
      unit.failures.map(({ message }) => message),
    );
    return isAsBefore ? undefined : { unit, old, edits: [], left: [], unread: "it does not render" };
  }
  const held = new Map((old ? resourcesOf(old) : []).map((resource) => [refKey(resource.ref), resource]));
  const reinstall = old && CONTROLLERS[unit.controller].lifecycle.reinstalls?.(old, unit);
  const edits = editsOf(unit, held, revisions);
  // A Namespace that a setting now makes is still pruned as the manifest that it was.
  for (const { ref, implicit } of resourcesOf(unit))
    if (!implicit || held.get(refKey(ref))?.implicit) held.delete(refKey(ref));
  const left = [...held.values()].filter(({ hook, implicit }) => !hook && !implicit);
  const unread = old?.failures.length ? "its old revision does not render" : unreadBecause(unit, old);
  return !old || reinstall || unread || edits.length + left.length > 0
    ? { unit, old, edits, left, reinstall, unread }
    : undefined;
}

/** The units that the new revision adds or alters, parents first. */
export function compareUnits(revisions: Revisions): UnitChange[] {
  const { before, after } = revisions;
  return after.units.flatMap((unit) =>
    before.translations.get(unit.id) === after.translations.get(unit.id)
      ? []
      : (changeOf(unit, before.byId.get(unit.id), revisions) ?? []),
  );
}
