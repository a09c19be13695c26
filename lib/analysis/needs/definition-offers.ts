import { apiDefinedBy, DEFINERS, type Definer } from "@/lib/kube/catalog/definers";
import { groupOfCrdName } from "@/lib/kube/crd";
import { KIND } from "@/lib/model/kinds";
import { textAt, valueAt } from "@/lib/model/kube";
import type { Resource } from "@/lib/model/unit";
import { apiOffers, type ApiOffer } from "./api-offer";
import type { Inventory } from "./inventory";
import { offer } from "./need";

/** A CRD that only an inventory names stands for its whole group. */
function crdOffers(crd: Resource): ApiOffer[] {
  const kind = textAt(crd.object, "spec", "names", "kind");
  const base = offer(crd, "applied", "the CRD defines this kind");
  return apiOffers(base, "crd", [groupOfCrdName(crd.ref.name)], kind ? [kind] : undefined);
}

function runTimeOffers(definer: Definer, resource: Resource): ApiOffer[] {
  const { group, kinds } = apiDefinedBy(definer, resource.object);
  const base = offer(resource, "served", `${definer.by} makes the CRD from it`);
  if (group && kinds.length > 0)
    return apiOffers(base, "crd", [group], kinds).map((one) => ({ ...one, definesKind: true }));
  return definer.namedAsCrd ? apiOffers(base, "crd", [groupOfCrdName(resource.ref.name)]) : [];
}

function aggregatedOffers(service: Resource): ApiOffer[] {
  if (!valueAt(service.object, "spec", "service")) return [];
  return apiOffers(offer(service, "ready", "the APIService serves this group"), "crd", [
    groupOfCrdName(service.ref.name),
  ]);
}

/** The APIs that manifests spell out. */
export function definitionOffers(inventory: Inventory): ApiOffer[] {
  return [
    ...inventory
      .ofKind(KIND.crd)
      .filter((crd) => !crd.inferred)
      .flatMap(crdOffers),
    ...DEFINERS.flatMap((definer) => inventory.ofKind(definer.kind).flatMap((one) => runTimeOffers(definer, one))),
    ...inventory.ofKind(KIND.apiService).flatMap(aggregatedOffers),
  ];
}
