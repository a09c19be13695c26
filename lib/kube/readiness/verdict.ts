import type { Actual, Evidence, Readiness } from "@/lib/model/health";
import type { Condition, Fields } from "@/lib/model/kube";
import { mention, say, type Message } from "@/lib/model/message";
import type { Ref } from "@/lib/model/ref";

interface Details extends Partial<Omit<Actual, "state" | "summary" | "evidence">> {
  /** The object's line in the chain, where it differs from the clause. */
  label?: string | Message;
  events?: Evidence["events"];
}

const asMessage = (text: string | Message): Message => (typeof text === "string" ? [text] : text);

/** An `Actual` that rests on one object. The clause follows its name: "cannot pull its image". */
export function actually(ref: Ref, state: Readiness, clause: string | Message, details: Details = {}): Actual {
  const { label = clause, events, since } = details;
  const step: Evidence = { ref, state, summary: asMessage(label) };
  if (since !== undefined) step.since = since;
  if (events?.length) step.events = events;
  // Every resource has an `Actual`, and spreading `details` would cost more than assessing the resource.
  const actual: Actual & Fields = { state, summary: say`${ref} ${asMessage(clause)}`, evidence: [step], since };
  for (const key in details) if (key !== "label" && key !== "events") actual[key] = details[key as keyof Details];
  return actual;
}

/** Extends an `Actual` by the deeper one that explains it. A cause that is ready or unknown explains nothing. */
export function because(effect: Actual, cause: Actual | undefined): Actual {
  if (!cause || !isDown(cause)) return effect;
  return {
    ...effect,
    state: cause.state === "failed" ? "failed" : effect.state,
    summary: cause.summary,
    since: effect.since ?? cause.since,
    evidence: [...effect.evidence, ...cause.evidence],
    remedy: cause.remedy ?? effect.remedy,
  };
}

/** Whether the object is known not to be ready. */
export function isDown({ state }: Actual): boolean {
  return state !== "ready" && state !== "unknown";
}

const RANK: Record<Readiness, number> = { failed: 4, absent: 3, progressing: 2, unknown: 1, ready: 0 };

/** The worst state. Among equals, the one that is explained furthest wins. */
export function worstOf(actuals: readonly Actual[]): Actual | undefined {
  let worst: Actual | undefined;
  for (const actual of actuals) {
    if (!worst || (RANK[actual.state] - RANK[worst.state] || actual.evidence.length - worst.evidence.length) > 0)
      worst = actual;
  }
  return worst;
}

export function worstTrouble(actuals: readonly Actual[]): Actual | undefined {
  return worstOf(actuals.filter(isDown));
}

const LONGEST_QUOTE = 400;

/** Text that an object reported, on one line: "Reason: message". */
export function reported(ref: Ref, ...texts: (string | undefined)[]): Message {
  const text = texts.filter(Boolean).join(": ").replace(/\s+/g, " ").trim().replace(/\.$/, "");
  if (!text) return [];
  return [mention(ref, text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text)];
}

/** A clause, followed by what the object reported if it reported anything. */
export function explained(clause: string, report: Message): Message {
  return report.length ? say`${clause} (${report})` : [clause];
}

export function conditionText(ref: Ref, condition: Condition | undefined): Message {
  return reported(ref, condition?.reason, condition?.message);
}
