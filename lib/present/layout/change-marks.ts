import type { PlannedResource, PlannedUnit, ResourceAction } from "@/lib/model/change-plan";
import type { Finding } from "@/lib/model/finding";
import { fullName } from "@/lib/model/names";
import { refKey, type Ref } from "@/lib/model/ref";
import { traitsOf } from "@/lib/model/rule-traits";
import { markOf, SEVERITY_MARKS, type Mark } from "@/lib/view/marks";

/** None is red: only a finding makes a deletion wrong. */
export const ACTION_MARKS: Record<ResourceAction, Mark> = {
  create: markOf("busy", "created", "plus"),
  update: markOf("busy", "updated", "dot"),
  replace: markOf("unknown", "replaced", "half"),
  prune: markOf("unknown", "pruned", "cross"),
  delete: markOf("unknown", "deleted", "cross"),
  orphan: markOf("idle", "left behind", "ring"),
};

export const CHANGE_MARKS = {
  added: markOf("busy", "added", "plus"),
  moved: markOf("busy", "moved", "arrow"),
  dropped: markOf("idle", "no longer applied here"),
  unread: markOf("unknown", "not read"),
  unchanged: { ...markOf("idle", "unchanged", "dash"), recedes: true },
};

export const PLANNED_UNIT_MARKS: Record<PlannedUnit["action"], Mark> = {
  create: markOf("busy", "is new", "plus"),
  sync: markOf("busy", "syncs", "dot"),
  idle: markOf("idle", "starts no sync", "pause"),
  reinstall: markOf("unknown", "is installed anew", "half"),
  blocked: markOf("bad", "cannot sync"),
  delete: markOf("unknown", "is deleted", "cross"),
  orphan: markOf("idle", "is left behind", "ring"),
};

export const isDeparture = ({ action }: PlannedResource) => ["prune", "delete", "orphan"].includes(action);

export type Alarm = Finding<string>;
export type AlarmLookup = (planned: PlannedResource) => Alarm | undefined;

export const isAlarm = ({ severity }: Alarm) => severity !== "note";

/** What is wrong with a finding's subject, in a few words. */
export function alarmMark(alarm: Alarm, isCertain = alarm.severity === "error"): Mark {
  const harm = traitsOf(alarm).harm?.[isCertain ? "error" : "warning"];
  return { ...SEVERITY_MARKS[alarm.severity], word: harm ?? traitsOf(alarm).cardWords?.subject ?? alarm.rule };
}

/** Finds the worst error or warning about a step of the plan. `findings` are worst first. */
export function alarmLookup(findings: readonly Alarm[]): AlarmLookup {
  const bySubject = new Map<string, Alarm[]>();
  for (const finding of findings.filter(isAlarm))
    for (const key of finding.subjects.map(refKey)) bySubject.set(key, [...(bySubject.get(key) ?? []), finding]);
  // An object that moves is deleted by one unit and applied by another, and only one of the two does the harm.
  return (planned) =>
    bySubject.get(refKey(planned.ref))?.find((alarm) => {
      const { harm } = traitsOf(alarm);
      return !harm || planned.action === "replace" || (harm.comesOf === "deletion") === isDeparture(planned);
    });
}

/** A loss also names what is only deleted too soon, such as a Deployment, and that has no harm of its own. */
export function harmOf({ uncertain, holdsData }: PlannedResource, alarm: Alarm): Mark | undefined {
  if (traitsOf(alarm).harm?.isToData && !holdsData) return undefined;
  return alarmMark(alarm, alarm.severity === "error" && !uncertain);
}

/** What happens to a resource, and what is wrong with that. */
export function plannedMark(planned: PlannedResource, alarm?: Alarm): Mark {
  const mark = ACTION_MARKS[planned.action];
  const word = planned.uncertain ? `may be ${mark.word}` : mark.word;
  if (!alarm) return { ...mark, word };
  const harm = harmOf(planned, alarm);
  if (!harm) return { ...SEVERITY_MARKS[alarm.severity], word };
  return { ...harm, word: `${traitsOf(alarm).lacks === "admission" ? planned.action : `${word}:`} ${harm.word}` };
}

export function plannedRemarks({ with: holder, movesTo, movesFrom, holdsData, why }: PlannedResource): string[] {
  const naming = (words: string, ref: Ref | undefined) => ref && `${words} ${fullName({ ...ref, namespace: "" })}`;
  return [
    holdsData && "holds data",
    naming("with", holder),
    naming("moves to", movesTo),
    naming("from", movesFrom),
    why,
  ].filter((remark) => typeof remark === "string");
}
