import { existenceSuffices } from "@/lib/kube/readiness/existence";
import type { Finding } from "@/lib/model/finding";
import { kindKey } from "@/lib/model/ref";
import type { Awaits, NodeReport } from "@/lib/model/report";
import { traitsOf } from "@/lib/model/rule-traits";
import { ACTUAL_MARKS, markOf, SEVERITY_MARKS, WAVE_MARKS, type Mark } from "@/lib/view/marks";

type Node = NodeReport<string>;

export type FindingIndex = ReadonlyMap<string, Finding<string>>;

const REFUSED = markOf("bad", "refused", "cross");
const FAILED = markOf("bad", "failed", "cross");

export function indexFindings(findings: readonly Finding<string>[]): FindingIndex {
  return new Map(findings.map((finding) => [finding.id, finding]));
}

const AWAITS_MARKS: Record<Awaits, Mark> = {
  contents: markOf("idle", "waits until healthy", "check"),
  part: markOf("idle", "waits for only a part", "dash"),
  nothing: markOf("idle", "does not wait for health", "dash"),
  unknown: markOf("idle", "may not wait for health", "question"),
};

const CHECK_MARKS = {
  needless: markOf("idle", "ready once applied", "dot"),
  none: markOf("idle", "health not checked", "dash"),
  strict: markOf("idle", "health checked", "check"),
  weak: markOf("idle", "weak health check", "dash"),
  unknown: markOf("idle", "unclear health check", "question"),
};

/** With nothing to report, a card says how far its health is waited for. */
export function checkMark({ awaits, check, child, ref }: Node): Mark {
  if (awaits) return AWAITS_MARKS[awaits];
  if (!child && existenceSuffices(kindKey(ref))) return CHECK_MARKS.needless;
  if (check.origin === "none") return CHECK_MARKS.none;
  if (check.proves === "unknown" || check.broken) return CHECK_MARKS.unknown;
  return check.proves === "readiness" ? CHECK_MARKS.strict : CHECK_MARKS.weak;
}

function plannedMark(node: Node, findings: FindingIndex): Mark {
  if (!node.mark) return node.inferred ? markOf("idle", node.inferred, "dash") : checkMark(node);
  const { as, severity } = node.mark;
  const finding = node.findings.map((id) => findings.get(id)).find((each) => each?.severity === severity);
  const words = finding && traitsOf(finding).cardWords;
  return { ...SEVERITY_MARKS[severity], word: words?.[as === "cause" ? "cause" : "subject"] ?? severity };
}

/** The one state that a card or a table row shows for a node. */
export function nodeMark(node: Node, findings: FindingIndex): Mark {
  const { actual, result, mark } = node;
  if (!actual) return plannedMark(node, findings);
  const plain = ACTUAL_MARKS[actual.state];
  if (actual.state !== "ready" && result?.outcome === "refused") return REFUSED;
  if (actual.state !== "ready" && result?.outcome === "failed") return FAILED;
  if (!mark) return plain;
  const blamed = SEVERITY_MARKS[mark.severity];
  if (mark.as === "ran-ahead") return { ...blamed, word: WAVE_MARKS["ran-ahead"].word };
  if (actual.state === "ready") return plain;
  return { ...blamed, word: actual.state === "progressing" ? "not ready" : plain.word };
}

/** The controller passes it, and it is not ready. */
export function isFalselyPassed({ believed, actual, result }: Node): boolean {
  const passes = believed?.health === "Healthy" || believed?.health === "NoCheck";
  return passes && result?.outcome !== "refused" && (actual?.state === "failed" || actual?.state === "progressing");
}
