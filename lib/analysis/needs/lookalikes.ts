import { entriesServing } from "@/lib/kube/catalog/operators";
import { isOpenShiftAddOn } from "@/lib/kube/catalog/platform";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import { PACKAGE_KINDS, packageNameOf } from "./package-offers";

const FILLER_WORDS = new Set(
  `operator operators openshift community certified product kubernetes controller stable helm chart charts crds
  redhat cluster system`.split(/\s+/),
);

const tellingWords = (name: string) => name.split(/[-_.]/).filter((word) => word.length > 3 && !FILLER_WORDS.has(word));

/** Whether a package or chart shares a telling word with an API group. */
export function resemblesGroup(name: string, group: string): boolean {
  const labels = group.split(".");
  const words = tellingWords(name);
  return (
    words.some((word) => labels.some((label) => label.split("-").includes(word))) || labels.includes(words.join(""))
  );
}

/** As `cluster-kube-descheduler-operator` names KubeDescheduler. */
function namesKind(name: string, kind: string): boolean {
  const stem = tellingWords(name).join("");
  return stem.length > 7 && kind.toLowerCase().startsWith(stem);
}

/** The packages, of those that nothing describes, whose names suggest that they bring a resource's kind. */
export function packagesNamedFor({ ref }: Resource, { providers, outside }: Context): Resource[] {
  // A word such as "network" or "monitoring" is no reason to doubt that the platform brings its own API.
  const isPlatforms = outside.mayBringKind(ref) && !isOpenShiftAddOn(ref.group);
  return providers.unknownPackages.filter((resource) => {
    const name = packageNameOf(resource);
    return namesKind(name, ref.kind) || (!isPlatforms && resemblesGroup(name, ref.group));
  });
}

/** A unit that installs one package, and holds a kind that nothing else explains, most likely configures that package. */
export function packageBeside({ ref, unit }: Resource, { inventory, providers, outside }: Context): Resource[] {
  if (providers.unknownPackages.length === 0 || entriesServing(ref.group, ref.kind).length > 0) return [];
  if (outside.mayBringKind(ref) && !isOpenShiftAddOn(ref.group)) return [];
  const own = inventory.ofKind(...PACKAGE_KINDS).filter((resource) => resource.unit === unit);
  const near = own.length === 1 ? own : own.filter((resource) => resource.ref.namespace === ref.namespace);
  return near.length === 1 ? near.filter((resource) => providers.unknownPackages.includes(resource)) : [];
}
