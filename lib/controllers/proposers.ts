import type { FixKind } from "@/lib/model/fix";
import type { ControllerName } from "@/lib/model/unit";
import { argoProposers } from "./argocd/fixes/proposers";
import type { Candidate, Proposers } from "./fixes/candidate";
import type { FixContext } from "./fixes/fix-context";
import { fluxProposers } from "./flux/fixes/proposers";

/** Proposers are no part of `Controller`, so that an analysis does not load the YAML editor. */
const PROPOSERS: Record<ControllerName, Proposers> = { argocd: argoProposers, flux: fluxProposers };

/** Every controller is asked, since the units around one finding can belong to several. */
export function candidatesOf(kind: FixKind, context: FixContext): Candidate[] {
  return Object.values(PROPOSERS).flatMap((proposers) => proposers[kind]?.(context) ?? []);
}
