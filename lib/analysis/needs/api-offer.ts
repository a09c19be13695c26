import { matchesPattern } from "@/lib/model/selector";
import type { Offer } from "./need";

/** A provider of API groups: of their CRDs, or of the controller that reconciles them. */
export interface ApiOffer extends Offer {
  readonly provides: "crd" | "operator";
  /** May hold `*`. */
  readonly group: string;
  /** Absent: all of the group. */
  readonly kinds?: readonly string[];
  /** The CRD is made from this very resource, so its operator alone does not bring it. */
  readonly definesKind?: boolean;
}

export function apiOffers(
  base: Offer,
  provides: ApiOffer["provides"],
  groups: readonly string[] = [],
  kinds?: readonly string[],
): ApiOffer[] {
  return groups.map((group) => ({ ...base, provides, group, kinds }));
}

export function covers(offer: ApiOffer, group: string, kind: string): boolean {
  return (offer.kinds?.includes(kind) ?? true) && matchesPattern(offer.group, group);
}
