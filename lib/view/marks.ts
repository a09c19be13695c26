import type { Severity } from "@/lib/model/finding";
import type { Believed, Meaning, Readiness } from "@/lib/model/health";
import { reportedWords } from "@/lib/model/names";
import type { Gate, Headline, NeedReport, ReportedSummary, UnitState, Verdict, WaveState } from "@/lib/model/report";

/** Worst first. */
const TONES = ["bad", "warn", "busy", "unknown", "idle", "ok"] as const;

export type Tone = (typeof TONES)[number];

/** Paths in a 16 by 16 box. Colour never carries a state alone. */
export const SHAPES = {
  triangle: { fill: "M8 1.6 15 14H1Z" },
  cross: { stroke: "M3.5 3.5l9 9m0-9-9 9" },
  diamond: { fill: "M8 1.4 14.6 8 8 14.6 1.4 8Z" },
  half: { fill: "M8 2.5a5.5 5.5 0 0 0 0 11Z", stroke: "M8 2.5a5.5 5.5 0 0 0 0 11 5.5 5.5 0 0 0 0-11Z" },
  check: { stroke: "m2.8 8.6 3.4 3.4 7-8" },
  ring: { stroke: "M8 3a5 5 0 0 0 0 10A5 5 0 0 0 8 3Z" },
  dot: { fill: "M8 4a4 4 0 0 0 0 8 4 4 0 0 0 0-8Z" },
  question: { stroke: "M5 5.6a3 3 0 1 1 4.6 2.5C8.6 8.7 8 9.2 8 10.2M8 13.5v.01" },
  dash: { stroke: "M4 8h8" },
  pause: { stroke: "M5.5 3.5v9m5-9v9" },
  plus: { stroke: "M3 8h10M8 3v10" },
  arrow: { stroke: "M2.5 8h11M9.5 4l4 4-4 4" },
} as const satisfies Record<string, { fill?: string; stroke?: string }>;

type Shape = keyof typeof SHAPES;

/** How a state is shown everywhere: a colour, a shape and a word. */
export interface Mark {
  tone: Tone;
  shape: Shape;
  word: string;
  /** A card with this mark is only there for context. */
  recedes?: boolean;
}

const USUAL_SHAPE: Record<Tone, Shape> = {
  bad: "triangle",
  warn: "diamond",
  busy: "half",
  unknown: "question",
  idle: "ring",
  ok: "check",
};

export function markOf(tone: Tone, word: string, shape = USUAL_SHAPE[tone]): Mark {
  return { tone, shape, word };
}

export function toneRank(tone: Tone): number {
  return TONES.indexOf(tone);
}

export const UNIT_MARKS: Record<UnitState, Mark> = {
  failing: markOf("bad", "failing"),
  stuck: markOf("bad", "stuck", "cross"),
  "rollout-failed": markOf("warn", "rollout failed", "cross"),
  warning: markOf("warn", "warning"),
  deleting: markOf("busy", "being deleted", "cross"),
  syncing: markOf("busy", "syncing"),
  pending: markOf("idle", "pending", "dot"),
  "not-created": markOf("idle", "not created", "plus"),
  "waits-for-person": markOf("idle", "waits for a person", "pause"),
  ignored: markOf("unknown", "finding ignored", "dash"),
  unknown: markOf("unknown", "unknown"),
  planned: markOf("idle", "planned"),
  ready: markOf("ok", "ready"),
};

const MEANING_TONES: Record<Meaning, Tone> = {
  failed: "bad",
  missing: "warn",
  unknown: "unknown",
  moving: "busy",
  paused: "idle",
  "out-of-sync": "idle",
  well: "ok",
};

/** A unit's status in its controller's own words. */
export const reportedMark = (reported: ReportedSummary) =>
  markOf(MEANING_TONES[reported.means], reportedWords(reported));

export const WAVE_MARKS: Record<WaveState, Mark> = {
  planned: markOf("idle", "planned"),
  "not-started": markOf("idle", "not started"),
  waiting: markOf("busy", "waiting"),
  "passed-not-ready": markOf("warn", "passed, but not ready"),
  "ran-ahead": markOf("bad", "started too early"),
  failed: markOf("bad", "failed", "cross"),
  done: markOf("ok", "done"),
  unknown: markOf("unknown", "unknown"),
};

export const ACTUAL_MARKS: Record<Readiness, Mark> = {
  ready: markOf("ok", "ready"),
  progressing: markOf("busy", "not ready yet"),
  failed: markOf("bad", "not ready"),
  absent: markOf("idle", "absent"),
  unknown: markOf("unknown", "unknown"),
};

export const BELIEVED_MARKS: Record<Believed["health"], Mark> = {
  Healthy: markOf("ok", "Healthy"),
  Progressing: markOf("busy", "Progressing"),
  Degraded: markOf("bad", "Degraded"),
  Suspended: markOf("idle", "Suspended", "dash"),
  Missing: markOf("idle", "Missing"),
  Unknown: markOf("unknown", "Unknown"),
  NoCheck: markOf("idle", "No check", "dash"),
};

/** Flux has no health, only a condition. */
const CONDITION_WORDS: Partial<Record<Believed["health"], string>> = {
  Healthy: "Ready",
  Progressing: "Not Ready",
  Degraded: "Not Ready",
};

/** In the controller's own word. */
export function believedMark({ health, check }: Pick<Believed, "health" | "check">): Mark {
  const mark = BELIEVED_MARKS[health];
  return check === "Ready condition" ? { ...mark, word: CONDITION_WORDS[health] ?? mark.word } : mark;
}

export const SEVERITY_MARKS: Record<Severity, Mark> = {
  error: markOf("bad", "error"),
  warning: markOf("warn", "warning"),
  note: markOf("idle", "note"),
};

export const HEADLINE_MARKS: Record<Headline["tone"], Mark> = {
  ...SEVERITY_MARKS,
  ok: markOf("ok", "all right"),
  unknown: markOf("unknown", "unknown"),
};

const VERDICT_MARKS: Record<Verdict, Mark> = {
  guaranteed: markOf("ok", "guaranteed"),
  race: markOf("warn", "race"),
  deadlock: markOf("bad", "deadlock", "cross"),
  unknown: markOf("unknown", "unknown"),
};

/** Red is for what is wrong now: a gate that merely could leak is amber. */
export function gateMark(gate: Pick<Gate, "verdict" | "leakingNow">): Mark {
  if (gate.leakingNow) return markOf("bad", "leaks");
  if (gate.verdict === "leaks") return markOf("warn", "leaks");
  return gate.verdict === "holds" ? markOf("ok", "holds") : markOf("unknown", "unsure");
}

type Need = Pick<NeedReport<string>, "verdict" | "brokenNow" | "gate">;

const DEPENDENCY_MARKS: Record<Gate["verdict"], Mark> = {
  holds: markOf("ok", "waits"),
  leaks: markOf("warn", "does not really wait"),
  unknown: markOf("unknown", "may not wait"),
};

export function needMark(need: Need): Mark {
  if (need.gate && need.verdict !== "deadlock") return DEPENDENCY_MARKS[need.gate.verdict];
  return need.brokenNow ? markOf("bad", "unmet now") : VERDICT_MARKS[need.verdict];
}

export const worstNeedFirst = (a: Need, b: Need) => toneRank(needMark(a).tone) - toneRank(needMark(b).tone);
