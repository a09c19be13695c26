import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import { entryOfPackage } from "@/lib/kube/catalog/operators";
import { isPlatformKind, isPlatformNamespace } from "@/lib/kube/catalog/platform";
import { groupOfCrdName } from "@/lib/kube/crd";
import type { Estate } from "@/lib/model/estate";
import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { clusterOf, HOME_CLUSTER, kindKey, kindKeyOf, refKey, refOf, type Ref } from "@/lib/model/ref";
import { matchesPattern, selects } from "@/lib/model/selector";
import type { Unit } from "@/lib/model/unit";
import type { Inventory } from "./inventory";

type Kind = Pick<Ref, "group" | "kind">;

/** What is there before any sync: from the platform, a bootstrap step, or the user's word. */
export interface Outside {
  /** Nothing that a unit applies can be needed for this kind. */
  bringsKind(kind: Kind): boolean;
  /** The platform may bring it, unless a unit does. */
  mayBringKind(kind: Kind): boolean;
  bringsObject(ref: Ref): boolean;
}

function isOpenShift(inventory: Inventory): boolean {
  return (
    inventory.kinds().some((kind) => kind.includes(".openshift.io/")) ||
    inventory
      .ofKind(KIND.subscription)
      .some(({ object }) => textAt(object, "spec", "sourceNamespace") === "openshift-marketplace")
  );
}

export function outsideOf(inventory: Inventory, estate: Estate, units: readonly Unit[]): Outside {
  const declared = estate.config.providers.filter(({ by }) => !by);
  const rendering = inventory.live.id === HOME_CLUSTER ? estate.rendering : undefined;
  const bootstrap = (rendering?.bootstrap ?? []).map(({ object }) => object);
  const objects = new Set(bootstrap.map((object) => refKey(refOf(object))));
  const groups = [
    ...declared.flatMap(({ apiGroups = [] }) => apiGroups),
    ...(rendering?.bootstrapGroups ?? []),
    ...bootstrap.flatMap((object) => {
      if (kindKeyOf(object) === KIND.crd) return groupOfCrdName(object.metadata.name);
      return kindKeyOf(object) === KIND.subscription
        ? (entryOfPackage(textAt(object, "spec", "name") ?? "")?.groups ?? [])
        : [];
    }),
  ];
  // Whatever applies a root needs the root's namespace and the controller's own kinds first.
  const roots = units.filter((unit) => !unit.self && clusterOf(unit.ref) === inventory.live.id);
  const rootNamespaces = new Set(roots.map((unit) => unit.ref.namespace));
  const openShift = isOpenShift(inventory);
  const isControllers = ({ group }: Kind) => ALL_CONTROLLERS.some(({ footprint }) => footprint.ownsGroup(group));
  const mayBringKind = ({ group, kind }: Kind) => isPlatformKind(group, kind, openShift);
  return {
    mayBringKind,
    bringsKind: (ref) =>
      groups.some((pattern) => matchesPattern(pattern, ref.group)) ||
      (mayBringKind(ref) && (isControllers(ref) || (openShift && !ref.group.endsWith(".openshift.io")))),
    bringsObject: (ref) =>
      (kindKey(ref) === KIND.namespace && (isPlatformNamespace(ref.name) || rootNamespaces.has(ref.name))) ||
      (objects.size > 0 && objects.has(refKey(ref))) ||
      declared.some((provider) => provider.objects?.some((selector) => selects(selector, ref))),
  };
}
