import type { Estate } from "@/lib/model/estate";
import { say, type Message } from "@/lib/model/message";
import { weakLinkOf, type DeclaredOrder } from "../order/declared-order";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";
import { lossOf } from "./lost-race";
import { aboutGroup, consumersOf } from "./need-groups";
import { capitalised, consequenceOf, consumersPhrase, providerPhrase, sidesOf } from "./phrases";
import { racesOf } from "./races";

/** Why a gate lets the next wave through too soon, as a sentence. */
export function whyItLeaks(order: DeclaredOrder): Message {
  const weak = weakLinkOf(order);
  const replaced = order.dependency?.check;
  if (replaced && replaced.proves !== "readiness")
    return say`The dependency is tested too loosely: ${replaced.weakness ?? replaced.label}.`;
  if (!weak) return say`What the gate waits for does not cover it.`;
  const { title } = CONTROLLERS[weak.unit.controller];
  if (weak.check.proves === "readiness") return say`${weak.ref} is left out of the health of ${weak.unit.ref}.`;
  if (weak.check.proves === "unknown" || weak.check.broken)
    return say`Wavegate cannot tell what the check for ${weak.ref} (${weak.check.label}) proves.`;
  return say`${title} passes ${weak.inferred ? weak.unit.ref : weak.ref} too soon: ${weak.check.weakness ?? "its check does not prove that it is ready"}.`;
}

export function leakyGate(structure: Structure, estate: Estate): Draft[] {
  return racesOf(structure).flatMap((group): Draft[] => {
    const [{ need, offer, order, severity }] = group.readings;
    if (!order?.providerFirst) return [];
    const { first, second } = sidesOf(order, need.consumer);
    const unknown = need.verdict === "unknown";
    const state = offer.event === "applied" ? "exists" : "is ready";
    const cost = severity === "note" ? "" : say` ${lossOf(group, structure, estate).cost}`;
    return [
      {
        ...aboutGroup(group, "leaky-gate", structure),
        rule: "leaky-gate",
        when: "rebuild",
        severity,
        uncertain: unknown || offer.confidence === "guess",
        message: capitalised(
          say`${second} ${unknown ? "may be able to" : "can"} start before ${providerPhrase(offer.resource, structure)} in ${first} ${state}, and ${consumersPhrase(consumersOf(group), "needs", "need")} it.`,
        ),
        detail: say`${whyItLeaks(order)} ${consequenceOf(need)}${cost}`,
      },
    ];
  });
}
