import { KIND } from "../model/kinds";
import { textAt, valueAt } from "../model/kube";
import type { Resource } from "../model/unit";
import { apiOffers, groupOfCrdName, type ApiOffer } from "./api-offer";
import type { Inventory } from "./inventory";
import { offer } from "./need";

const named = (...kinds: (string | undefined)[]) => kinds.filter((kind) => kind !== undefined);

function crdOffers(crd: Resource): ApiOffer[] {
  const kinds = named(textAt(crd.object, "spec", "names", "kind"));
  return apiOffers(
    offer(crd, "applied", "the CRD defines this kind"),
    "crd",
    [groupOfCrdName(crd.ref.name)],
    kinds.length > 0 ? kinds : undefined,
  );
}

function compositeOffers(xrd: Resource): ApiOffer[] {
  const kinds = named(textAt(xrd.object, "spec", "names", "kind"), textAt(xrd.object, "spec", "claimNames", "kind"));
  return apiOffers(
    offer(xrd, "served", "Crossplane makes the CRD from it"),
    "crd",
    [groupOfCrdName(xrd.ref.name)],
    kinds.length > 0 ? kinds : undefined,
  );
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
      .flatMap(crdOffers),
    ...inventory.ofKind(KIND.xrd).flatMap(compositeOffers),
    ...inventory.ofKind("templates.gatekeeper.sh/ConstraintTemplate").flatMap(constraintOffers),
    ...inventory.ofKind(KIND.apiService).flatMap(aggregatedOffers),
  ];
}
