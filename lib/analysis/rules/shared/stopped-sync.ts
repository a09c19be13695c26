import type { Tracker } from "@/lib/analysis/status/cells";
import { syncOf } from "@/lib/analysis/status/observation";
import { wantOf } from "@/lib/analysis/status/refusals";
import { actualOfResource } from "@/lib/analysis/status/unit-actual";
import { say } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";
import { isResource } from "./finding-draft";
import { outlookOf } from "./live-phrases";
import type { Diagnostic, LiveConfirmation } from "./rule";

/** A stall counts after this long, which is more than a sync takes to reach a wave that would end it. */
const GRACE_MS = 60_000;

/** Whether the live sync has long been stalled at a subject of the finding, while its cause is not ready. */
export function isSyncHeld({ draft: { subjects, culprit } }: Diagnostic, unit: Unit, tracker: Tracker): boolean {
  const { startedAt, phase, results } = tracker.read(syncOf, unit);
  if (!culprit || startedAt === undefined || !tracker.live.hasLasted(startedAt, GRACE_MS)) return false;
  const isStalled = (subject: Resource) =>
    subject.child === unit ? phase === "blocked" : ["failed", "waiting"].includes(results.get(subject)?.outcome ?? "");
  return subjects.filter(isResource).some(isStalled) && tracker.read(actualOfResource, culprit).state !== "ready";
}

/** For each subject of the finding that the live sync had refused: what it was refused for want of. */
export function refusalsOf({ draft }: Diagnostic, unit: Unit, tracker: Tracker) {
  const sync = tracker.read(syncOf, unit);
  return draft.subjects.filter(isResource).flatMap((subject) => wantOf(subject, sync) ?? []);
}

/** Makes an error of a finding that stops the live sync. `sign` is the sentence that says how that is known. */
export function stopsSync(
  { finding }: Diagnostic,
  unit: Unit,
  tracker: Tracker,
  sign = "The live sync is stopped by this now.",
): LiveConfirmation {
  const sync = tracker.read(syncOf, unit);
  const detail = say`${sign}${finding.severity === "note" || !finding.detail ? "" : say` ${finding.detail}`}${outlookOf(unit, sync)}`;
  return { severity: "error", uncertain: undefined, detail, since: sync.startedAt };
}
