import { KIND } from "../model/kinds";
import { textAt, valueAt } from "../model/kube";
import type { Resource } from "../model/unit";
import { apiOffers, groupOfCrdName, type ApiOffer } from "./api-offer";
import type { Inventory } from "./inventory";
import { offer, type Offer } from "./need";

const named = (...kinds: (string | undefined)[]) => kinds.filter((kind) => kind !== undefined);

/** Of a CRD or a CompositeResourceDefinition. One that only an inventory names stands for its whole group. */
function definedBy(base: Offer): ApiOffer[] {
  const { object, ref } = base.resource;
  const kinds = named(textAt(object, "spec", "names", "kind"), textAt(object, "spec", "claimNames", "kind"));
  return apiOffers(base, "crd", [groupOfCrdName(ref.name)], kinds.length > 0 ? kinds : undefined);
}

function constraintOffers(template: Resource): ApiOffer[] {
  const kinds = named(textAt(template.object, "spec", "crd", "spec", "names", "kind"));
  return apiOffers(
    offer(template, "served", "Gatekeeper makes the CRD from it"),
    "crd",
    ["constraints.gatekeeper.sh"],
    kinds,
  );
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
      .flatMap((crd) => definedBy(offer(crd, "applied", "the CRD defines this kind"))),
    ...inventory.ofKind(KIND.xrd).flatMap((xrd) => definedBy(offer(xrd, "served", "Crossplane makes the CRD from it"))),
    ...inventory.ofKind("templates.gatekeeper.sh/ConstraintTemplate").flatMap(constraintOffers),
    ...inventory.ofKind(KIND.apiService).flatMap(aggregatedOffers),
  ];
}
