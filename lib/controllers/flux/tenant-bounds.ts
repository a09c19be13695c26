/** Flux leaves a tenant's bounds to RBAC. Its namespace, and those that Flux has applied something to for it, stand in. */
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { kindKey, refKey, type Ref } from "@/lib/model/ref";
import { UNBOUNDED, type Bounds } from "../bounds";
import type { Definition, FluxContext } from "./definitions";
import { inventoryOf, type InventoryEntry } from "./inventory";
import { DEFAULT_NAMESPACE, RECONCILER } from "./kinds";

/** Whether it runs as an account that may be limited. The controllers' own are the cluster's administrators. */
export function hasAccount({ namespace }: Ref, unit: KubeObject): boolean {
  const account = textAt(unit, "spec", "serviceAccountName") ?? "";
  return account !== "" && !(namespace === DEFAULT_NAMESPACE && Object.values(RECONCILER).includes(account));
}

/** `applied` comes from a status, which only controllers write. `isVouchedFor`: an administrator wrote the unit. */
export function tenantBounds(
  ref: Ref,
  unit: KubeObject,
  applied: readonly InventoryEntry[],
  isVouchedFor: boolean,
): Bounds {
  const namespaces = new Set(applied.map((entry) => entry.ref.namespace));
  if (ref.namespace !== DEFAULT_NAMESPACE) namespaces.add(ref.namespace);
  if (isVouchedFor) namespaces.add(textAt(unit, "spec", "targetNamespace"));
  const keys = new Set(applied.map((entry) => refKey(entry.ref)));
  const reaches = (namespace: string | undefined) => namespace !== undefined && namespaces.has(namespace);
  return {
    reaches,
    holds: (object) =>
      reaches(kindKey(object) === KIND.namespace ? object.name : object.namespace) || keys.has(refKey(object)),
  };
}

function isWrittenByAdministrator({ ref, source, rendered }: Definition, context: FluxContext): boolean {
  if (ref.namespace === DEFAULT_NAMESPACE) return true;
  if (!rendered?.parent) return source !== undefined;
  const holder = context.definitions.get(rendered.parent);
  return holder !== undefined && !hasAccount(holder.ref, holder.object) && isWrittenByAdministrator(holder, context);
}

export function boundsOf(definition: Definition, context: FluxContext, labelled: () => InventoryEntry[]): Bounds {
  const { ref, object, live, destination } = definition;
  if (!context.estate.config.hasTenants || context.estate.clusters.size === 0) return UNBOUNDED;
  const isVouchedFor = isWrittenByAdministrator(definition, context);
  if (isVouchedFor && !hasAccount(ref, object)) return UNBOUNDED;
  return tenantBounds(ref, object, (live && inventoryOf(live, destination)) ?? labelled(), isVouchedFor);
}
