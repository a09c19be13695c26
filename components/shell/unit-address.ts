import type { Ref } from "@/lib/model/ref";

/** What `/units/[KIND/]NAMESPACE/NAME` asks for. A name alone will do too. */
export interface UnitAddress {
  kind?: string;
  namespace?: string;
  name: string;
}

export function unitAddressIn(path: string): UnitAddress {
  const [name = "", namespace, ...kind] = path.split("/").filter(Boolean).slice(1).map(decodeURIComponent).reverse();
  return { name, namespace, kind: kind.reverse().join("/") || undefined };
}

/** As with kubectl, a kind may be in any case, and plural. */
export function isAddressed(ref: Ref, { kind, namespace, name }: UnitAddress): boolean {
  const isOfKind = !kind || kind.toLowerCase().replace(/s$/, "") === ref.kind.toLowerCase();
  return isOfKind && ref.name === name && (!namespace || ref.namespace === namespace);
}

/** Where one match applies another, as a Kustomization does its HelmRelease, the outer one stands for both. */
export function addressedUnits<Unit extends { id: string; ref: Ref; parent?: string }>(
  units: readonly Unit[],
  address: UnitAddress,
): Unit[] {
  const matches = units.filter(({ ref }) => isAddressed(ref, address));
  return matches.filter(({ id, parent }) => !matches.some((other) => other.id === parent && parent !== id));
}
