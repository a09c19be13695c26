import type { CatalogEntry } from "@/lib/kube/catalog/operators";
import { entryOfPackage } from "@/lib/kube/catalog/operators";
import { groupBy, uniqueBy } from "@/lib/base/collections";
import type { Config } from "@/lib/model/config";
import { parseKindKey, type KindKey } from "@/lib/model/ref";
import { selects } from "@/lib/model/selector";
import type { Resource } from "@/lib/model/unit";
import { apiOffers, covers, type ApiOffer } from "./api-offer";
import { definitionOffers } from "./definition-offers";
import type { Inventory } from "./inventory";
import { nonEmpty, offer, type Offers } from "./need";
import { CROSSPLANE_PROVIDER, PACKAGE_KINDS, packageNameOf, packageOffers } from "./package-offers";
import { catalogWorkloads, workloadOffers } from "./workload-offers";

export const DECLARED = "wavegate.yaml says so";

function declaredOffers(inventory: Inventory, config: Config): ApiOffer[] {
  return config.providers.flatMap(({ by, apiGroups }) =>
    inventory.resources
      .filter(({ ref }) => by && selects(by, ref))
      .flatMap((resource) => {
        const ready = offer(resource, "ready", DECLARED);
        return [...apiOffers(ready, "crd", apiGroups), ...apiOffers(ready, "operator", apiGroups)];
      }),
  );
}

/** Who provides which API on one cluster. */
export class Providers {
  readonly catalogEntries: ReadonlyMap<Resource, CatalogEntry>;
  readonly all: readonly ApiOffer[];
  /** OLM packages that neither the cluster nor the catalog describes. */
  readonly unknownPackages: readonly Resource[];
  readonly #byGroup: Map<string, ApiOffer[]>;
  readonly #answers = new Map<string, Offers | undefined>();

  constructor(inventory: Inventory, config: Config) {
    this.catalogEntries = catalogWorkloads(inventory);
    const packages = inventory.ofKind(...PACKAGE_KINDS);
    this.all = [
      ...declaredOffers(inventory, config),
      ...definitionOffers(inventory),
      ...packages.flatMap((resource) => packageOffers(resource, inventory.live)),
      ...workloadOffers(inventory, this.catalogEntries),
    ];
    this.#byGroup = groupBy(this.all, ({ group }) => (group.includes("*") ? "*" : group));
    const described = new Set(this.all.map(({ resource }) => resource));
    this.unknownPackages = packages.filter(
      (resource) =>
        resource.kind !== CROSSPLANE_PROVIDER && !described.has(resource) && !entryOfPackage(packageNameOf(resource)),
    );
  }

  /** The user's word overrides the rest, and a guess counts only where nothing better is known. */
  of(provides: ApiOffer["provides"], key: KindKey): Offers | undefined {
    if (this.#answers.has(provides + key)) return this.#answers.get(provides + key);
    const { group, kind } = parseKindKey(key);
    const candidates = [...(this.#byGroup.get(group) ?? []), ...(this.#byGroup.get("*") ?? [])];
    const all = uniqueBy(
      candidates.filter((candidate) => candidate.provides === provides && covers(candidate, group, kind)),
      ({ resource }) => resource,
    );
    const isDefined = all.some(({ definesKind }) => definesKind);
    const best =
      nonEmpty(all.filter(({ evidence }) => evidence === DECLARED)) ??
      nonEmpty(isDefined ? all.filter(({ definesKind, event }) => definesKind || event === "applied") : []) ??
      nonEmpty(all.filter(({ confidence }) => confidence !== "guess")) ??
      nonEmpty(all);
    this.#answers.set(provides + key, best);
    return best;
  }
}
