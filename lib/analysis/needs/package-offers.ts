import { guessProviderGroups } from "@/lib/kube/catalog/crossplane";
import { entryOfPackage } from "@/lib/kube/catalog/operators";
import { groupOfCrdName } from "@/lib/kube/crd";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import type { Resource } from "@/lib/model/unit";
import { crdsOfSubscription } from "@/lib/kube/readiness/olm/links";
import { apiOffers, type ApiOffer } from "./api-offer";
import { offer, type Confidence } from "./need";

export const CROSSPLANE_PROVIDER = "pkg.crossplane.io/Provider";

/** Kinds that install an operator from a package. */
export const PACKAGE_KINDS: readonly string[] = [KIND.subscription, KIND.clusterExtension, CROSSPLANE_PROVIDER];

export function packageNameOf({ kind, object, ref }: Resource): string {
  if (kind === KIND.subscription) return textAt(object, "spec", "name") ?? ref.name;
  return textAt(object, "spec", "source", "catalog", "packageName") ?? ref.name;
}

function installs(
  resource: Resource,
  evidence: string,
  confidence: Confidence,
  groups: readonly string[] = [],
  kinds?: readonly string[],
) {
  return [
    ...apiOffers(offer(resource, "served", evidence, confidence), "crd", groups, kinds),
    ...apiOffers(offer(resource, "ready", evidence, confidence), "operator", groups, kinds),
  ];
}

function olmOffers(resource: Resource, live: ClusterReader): ApiOffer[] {
  const subscription =
    resource.kind === KIND.subscription
      ? live.get(resource.kind, resource.ref.namespace, resource.ref.name)
      : undefined;
  const owned = (subscription ? crdsOfSubscription(subscription, live) : []).flatMap(({ group, kind }) =>
    installs(resource, "OLM lists the CRD among its package's", "certain", [group], kind ? [kind] : undefined),
  );
  const entry = entryOfPackage(packageNameOf(resource));
  if (!entry) return owned;
  const evidence = "the catalog lists this API for its package";
  const confidence = entry.verified ? "catalog" : "guess";
  return [
    ...owned,
    ...installs(resource, evidence, confidence, entry.groups, entry.kinds),
    ...installs(resource, evidence, confidence, entry.laterGroups),
    ...apiOffers(offer(resource, "served", evidence, confidence), "crd", entry.bundledGroups),
  ];
}

function crossplaneOffers(resource: Resource, live: ClusterReader): ApiOffer[] {
  const revisionName = textAt(live.get(resource.kind, undefined, resource.ref.name), "status", "currentRevision");
  const revision = revisionName ? live.get("pkg.crossplane.io/ProviderRevision", undefined, revisionName) : undefined;
  const definitions = itemsAt(revision, "status", "objectRefs").filter((item) =>
    textAt(item, "kind")?.endsWith("Definition"),
  );
  const groups = new Set(definitions.map((item) => groupOfCrdName(textAt(item, "name") ?? "")));
  const byImage = guessProviderGroups(textAt(resource.object, "spec", "package") ?? "");
  // A mirror may give the image any name.
  const guessed = byImage.length > 0 ? byImage : guessProviderGroups(resource.ref.name);
  return [
    ...installs(resource, "its revision installed the CRD", "certain", [...groups]),
    ...installs(resource, "guessed from the name of its package", "guess", guessed),
  ];
}

export function packageOffers(resource: Resource, live: ClusterReader): ApiOffer[] {
  return resource.kind === CROSSPLANE_PROVIDER ? crossplaneOffers(resource, live) : olmOffers(resource, live);
}
