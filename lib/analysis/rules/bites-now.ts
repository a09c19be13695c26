import { say } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";
import { apiActual } from "@/lib/kube/readiness/api";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Tracker } from "../status/cells";
import { syncOf } from "../status/observation";
import { wantOf } from "../status/refusals";
import { shortfallsOf } from "../status/shortfalls";
import { actualOfResource } from "../status/unit-actual";
import { isResource, type Result } from "./draft";
import { outlookOf } from "./live-phrases";

/** Longer than a sync takes to reach the wave that would break the wait, if there were one. */
const GRACE_MS = 60_000;

/** A fault of a rebuild that the live cluster is running into keeps its id, and becomes an error about now. */
export function bitesNow({ finding, draft }: Result, unit: Unit, tracker: Tracker): Result[] {
  const { rule } = finding;
  if (rule !== "deadlock" && rule !== "dry-run-blocked" && rule !== "missing-provider") return [];
  const { live } = tracker;
  const sync = tracker.read(syncOf, unit);
  const subjects = draft.subjects.filter(isResource);
  const isTraced = (subject: Resource) =>
    tracker.read(shortfallsOf, unit).some(({ need, refused }) => refused && need.consumer === subject);
  if (rule === "missing-provider" && subjects.some(isTraced)) return [];
  const hasLasted = sync.startedAt !== undefined && live.hasLasted(sync.startedAt, GRACE_MS);
  const isHeld = (subject: Resource) => {
    const outcome = sync.results.get(subject)?.outcome;
    const stalled = subject.child === unit ? sync.phase === "blocked" : outcome === "failed" || outcome === "waiting";
    return (
      stalled &&
      hasLasted &&
      draft.culprit !== undefined &&
      tracker.read(actualOfResource, draft.culprit).state !== "ready"
    );
  };
  // A provider among the unread sources may simply not have synced yet.
  const lacksApi = ({ ref, version }: Resource) =>
    finding.reason !== "unread-sources" && isDown(apiActual(ref, version, live));
  const isRefused = (subject: Resource) =>
    rule === "deadlock" ? wantOf(subject, sync) !== undefined : wantOf(subject, sync) === "crd";
  if (
    !subjects.some(
      (subject) => isRefused(subject) || (rule === "missing-provider" ? lacksApi(subject) : isHeld(subject)),
    )
  )
    return [];
  const evidence =
    rule === "missing-provider" ? "The live cluster lacks it too." : "The live sync is stopped by this now.";
  const detail = say`${evidence}${finding.severity === "note" || !finding.detail ? "" : say` ${finding.detail}`}${outlookOf(unit, sync)}`;
  return [
    {
      draft,
      finding: { ...finding, when: "now", severity: "error", uncertain: undefined, detail, since: sync.startedAt },
    },
  ];
}
