import { usualPlural } from "@/lib/kube/catalog/plural";
import { fieldsAt, textAt, textsAt, valueAt } from "@/lib/model/kube";
import { matchesPattern } from "@/lib/model/selector";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import type { Offers } from "./need";
import { CROSSPLANE_PROVIDER } from "./package-offers";

const POLICY = "apiextensions.crossplane.io/ManagedResourceActivationPolicy";

/** The cloud providers leave their CRDs to activation policies from v2. Of others it is not known. */
const STARTS_INACTIVE = /provider-(aws|azure|gcp)-[a-z0-9-]+:v[2-9]/;

/** What Crossplane's chart activates by itself, where its values narrow that down from everything. */
function defaultActivations({ providers }: Context): readonly string[] | undefined {
  const from = [...providers.catalogEntries].find(([, { id }]) => id === "crossplane")?.[0].inferred?.from;
  const isSet = Array.isArray(valueAt(from?.values, "provider", "defaultActivations"));
  return isSet && !from?.valuesIncomplete ? textsAt(from?.values, "provider", "defaultActivations") : undefined;
}

/** The name of a managed resource's CRD, if its provider will never make it because no policy activates it. */
export function inactiveCrdOf({ ref, object }: Resource, crds: Offers, context: Context): string | undefined {
  const startsInactive = ({ resource }: Offers[0]) =>
    resource.kind === CROSSPLANE_PROVIDER && STARTS_INACTIVE.test(textAt(resource.object, "spec", "package") ?? "");
  if (!fieldsAt(object, "spec", "forProvider") || !crds.every(startsInactive)) return undefined;
  const defaults = defaultActivations(context);
  const policies = context.inventory.ofKind(POLICY);
  // A Configuration package can hold policies of its own.
  const hasPackages = context.inventory.ofKind("pkg.crossplane.io/Configuration").length > 0;
  if (!defaults || hasPackages || policies.some((policy) => !policy.object)) return undefined;
  const name = `${usualPlural(ref.kind)}.${ref.group}`;
  const patterns = [...defaults, ...policies.flatMap((policy) => textsAt(policy.object, "spec", "activate"))];
  return patterns.some((pattern) => matchesPattern(pattern, name)) ? undefined : name;
}
