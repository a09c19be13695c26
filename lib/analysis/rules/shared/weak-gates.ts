import { weakLinkOf, type DeclaredOrder } from "@/lib/analysis/order/declared-order";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { say, type Message } from "@/lib/model/message";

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
