import type { Ref } from "@/lib/model/ref";
import type { Moment, NeedReport, Verdict } from "@/lib/model/report";
import type { Resource } from "@/lib/model/unit";

export type Confidence = NeedReport["confidence"];

/**
 * `served`: the APIs that it creates at run time exist, which comes between `applied` and `ready`.
 * `done`: the unit that it defines has finished, and its controller calls it ready.
 */
export type ProviderEvent = "applied" | "served" | "ready" | "done";

/** One way to meet a need. */
export interface Offer {
  readonly resource: Resource;
  readonly event: ProviderEvent;
  readonly confidence: Confidence;
  /** How it is known, as a clause: "its RBAC writes the status of this kind". */
  readonly evidence: string;
}

export type Offers = readonly [Offer, ...Offer[]];

export type NeedType =
  | "crd"
  | "operator"
  | "webhook"
  | "injector"
  | "capability"
  | "namespace"
  | "object"
  /** Something to be reached over the network: a Service, a Gateway, or the Pod network itself. */
  | "service"
  | "first-pod"
  | "wait"
  | "depends-on"
  | "input"
  | "declared";

/** What a consumer cannot do without, as the manifests show it. */
export interface InferredNeed {
  readonly type: NeedType;
  readonly consumer: Resource;
  readonly moment: Moment;
  /** Any one suffices. Needs with the same offers share the array, which lets them be answered together. */
  readonly offers: Offers;
  /** The object that is wanted, where that is not the provider itself: a Secret that a Certificate makes. */
  readonly wanted?: Ref;
  /** For a webhook: what registers it. Until then nothing is refused. */
  readonly registration?: Resource;
  /** `soft`: the consumer can succeed without it. `tentative`: it may not be a need at all. */
  readonly strength: "hard" | "soft" | "tentative";
  /** Its consumer waits by itself, and it is so common that only a circle through it is worth a finding. */
  readonly quiet?: boolean;
  /** In a change: the provider exists, and is needed at its new spec. `lacked` is what its old one lacks. */
  readonly upgrade?: { lacked?: string };
}

/** A need with the solver's answer. A webhook that is sure to be registered first has become a `hard` need. */
export interface Need extends InferredNeed {
  readonly verdict: Verdict;
  /** This or another need of its consumer closes a circle, so that no race of that consumer comes to be run. */
  readonly isConsumerStuck?: boolean;
}

/** The needs that are about an operator or its API. */
export const API_NEEDS: readonly NeedType[] = ["crd", "operator", "webhook"];

/** From the moment at which an unmet need stops most, to that at which it stops least. */
export const MOMENTS: readonly Moment[] = ["dry-run", "apply", "start", "ready"];

/** A custom resource whose kind, or version, nothing on its cluster provides. */
export interface Gap {
  consumer: Resource;
  /** The CRD that lacks its version. */
  crd?: Resource;
  /** The name of the CRD that its Crossplane provider leaves out, since no policy activates it. */
  inactive?: string;
}

export function nonEmpty(offers: readonly Offer[] | undefined): Offers | undefined {
  return offers?.[0] ? (offers as Offers) : undefined;
}

export function need(
  type: NeedType,
  consumer: Resource,
  moment: Moment,
  offers: Offers,
  extra?: Partial<InferredNeed>,
): InferredNeed {
  return {
    type,
    consumer,
    moment,
    offers,
    wanted: extra?.wanted,
    registration: extra?.registration,
    strength: extra?.strength ?? "hard",
    quiet: extra?.quiet,
  };
}

export function offer(
  resource: Resource,
  event: ProviderEvent,
  evidence: string,
  confidence: Confidence = "certain",
): Offer {
  return { resource, event, evidence, confidence };
}
