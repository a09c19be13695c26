import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { groupOf } from "@/lib/model/kube";
import { kindKey, makeRef, type Ref } from "@/lib/model/ref";
import { waitingOf } from "./checks";
import { definitionAt, type Definition, type FluxContext } from "./definitions";
import { releaseNamespaceOf } from "./release";
import { namesObject } from "./spec";

/** Whether a unit is Ready only after the object is, as far as its contents tell. What was not read may hold it. */
function mayAwait(unit: Definition, entry: Ref, context: FluxContext, seen: Set<Definition>): boolean {
  if (seen.has(unit)) return false;
  seen.add(unit);
  const { object, ref, rendered } = unit;
  const waiting = waitingOf(unit, context);
  const isAwaited = (one: Ref) => kindKey(one) === KIND.crd || waiting.check(one).origin !== "none";
  const members = (rendered?.manifests ?? []).map(({ object: { apiVersion, kind, metadata } }) =>
    makeRef(groupOf(apiVersion), kind, metadata.namespace, metadata.name, unit.destination),
  );
  if (waiting.listed.some((one) => namesObject(entry, one))) return true;
  if (members.some((one) => namesObject(entry, one))) return isAwaited(entry);
  if (isAwaitedThrough(members.filter(isAwaited), entry, context, seen)) return true;
  if (rendered && rendered.unread.length + rendered.failures.length === 0) return false;
  if (ref.kind !== "HelmRelease") return isAwaited(entry);
  const isInRelease = !entry.namespace || entry.namespace === releaseNamespaceOf(object, ref);
  return isInRelease && isAwaited(entry) && [...SERVER_KINDS, KIND.crd].includes(kindKey(entry));
}

/** Whether waiting for these objects may cover another, because one of them is a unit that waits for it. */
export function isAwaitedThrough(
  members: readonly Ref[],
  entry: Ref,
  context: FluxContext,
  seen = new Set<Definition>(),
): boolean {
  return members.some((member) => {
    const child = definitionAt(context, member);
    return child !== undefined && mayAwait(child, entry, context, seen);
  });
}
