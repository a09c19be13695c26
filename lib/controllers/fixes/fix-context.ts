import type { OrderProblem } from "@/lib/model/order-problem";
import type { Estate } from "@/lib/model/estate";
import { mention, type Message, say } from "@/lib/model/message";
import type { Report } from "@/lib/model/report";
import type { Resource, Unit } from "@/lib/model/unit";
import { holdersOf } from "@/lib/model/unit-tree";

/** An ordering finding, with all that a candidate may look at. */
export interface FixContext extends OrderProblem {
  /** `consumer` and the finding's other subjects. */
  consumers: Resource[];
  estate: Estate;
  report: Report;
}

/** The innermost unit that holds both sides, and what stands for each side in it. */
export function meetingOf({
  consumers,
  consumer,
  provider,
}: FixContext): { unit: Unit; needing: Resource[]; giving: Resource } | undefined {
  const giving = holdersOf(provider).find((link) => holdersOf(consumer).some(({ unit }) => unit === link.unit));
  if (!giving) return undefined;
  const needing = new Set(consumers.flatMap(holdersOf).filter(({ unit }) => unit === giving.unit));
  return needing.has(giving) ? undefined : { unit: giving.unit, needing: [...needing], giving };
}

/** "Issuer a", "Issuer a and Certificate b", "Issuer a and 4 more". */
export function namesOf([first, ...others]: Resource[]): Message {
  if (!first) return [];
  const [second] = others;
  if (!second) return say`${first.ref}`;
  return say`${first.ref} and ${others.length === 1 ? second.ref : mention(second.ref, `${others.length} more`)}`;
}
