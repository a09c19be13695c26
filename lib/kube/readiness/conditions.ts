import type { Actual, Readiness } from "@/lib/model/health";
import {
  conditionOf,
  conditionsOf,
  fieldsAt,
  itemsAt,
  numberAt,
  textAt,
  valueAt,
  type Condition,
} from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { remedyFor } from "./failures/failures";
import { inspect } from "./commands";
import { crdOfKind } from "./crd-lookup";
import { warningsOf } from "./events";
import { createdAt, failedAfter, outlasts, PATIENCE, type Assessor, type Subject } from "./subject";
import { conditionText, explained, reported, actually, worstOf } from "./verdict";

/** The first of these conditions that an object has tells its readiness. */
const READY_TYPES = ["Ready", "Available", "Healthy", "Established", "Programmed", "Succeeded", "Reconciled", "Synced"];
const FAILURE_TYPES = ["Stalled", "Failed", "Degraded", "Error"];
const FAILURE_REASON = /Fail|Err|Invalid|Denied|Forbidden|NotFound|Unhealthy|^(fail|err|invalid)/;

const PHASES: [RegExp, Readiness][] = [
  [/^(ready|running|active|available|bound|healthy|succeeded|completed?|deployed|established)$/i, "ready"],
  [/^(failed|failure|error|degraded)$/i, "failed"],
  [/^(pending|creating|provisioning|initializing|installing|progressing|updating|reconciling)$/i, "progressing"],
];

/** Judges an object by conditions that must all be true. The caller knows that its kind reports them. */
export function byConditions(subject: Subject, ...types: string[]): Actual {
  const { object, ref } = subject;
  const conditions = conditionsOf(object);
  const stalled = conditions.find(({ type, status }) => type === "Stalled" && status === "True");
  if (stalled && !isStale(subject, stalled)) return unmet(subject, stalled, "has stalled", "failed");
  const required = types.map((wanted) => conditions.find(({ type }) => type === wanted));
  const open = required.find((condition) => condition && condition.status !== "True");
  if (open) return unmet(subject, open, `is not ${open.type.toLowerCase()}`);
  const missing = types[required.indexOf(undefined)];
  if (missing) return unreported(subject, conditions.length ? `has no ${missing} condition yet` : "has no status yet");
  if (required.some((condition) => isStale(subject, condition))) return stale(subject);
  const times = required.flatMap((condition) => condition?.changedAt ?? []);
  const since = times.length ? Math.max(...times) : undefined;
  return actually(ref, "ready", "is ready", { label: types.join(" and "), since });
}

/** A condition that stands in the way. Unless the state is given, it fails once an error has lasted. */
export function unmet(subject: Subject, condition: Condition, clause: string, state?: Readiness): Actual {
  const { ref } = subject;
  const since = condition.changedAt;
  const report = conditionText(ref, condition);
  const isError = FAILURE_REASON.test(condition.reason ?? "") && !isStale(subject, condition, "own");
  return actually(
    ref,
    state ?? (isError ? failedAfter(subject, since, PATIENCE.retry) : "progressing"),
    explained(clause, report),
    {
      label: report.length ? report : clause,
      since,
      events: warningsOf(subject),
      remedy: remedyFor(
        condition.message,
        ref.group.endsWith(".fluxcd.io") ? "sync" : "status",
        { reporter: ref },
        inspect(ref, "Its conditions and Events say what its controller is waiting for."),
      ),
    },
  );
}

function unreported(subject: Subject, clause: string): Actual {
  const remedy = inspect(subject.ref, "Check that the operator for this kind is running and watches this object.");
  return actually(subject.ref, "progressing", clause, { since: createdAt(subject), remedy });
}

/** External Secrets writes it as the first part of `<generation>-<hash>`. */
function observedGenerationOf({ status }: Subject["object"]): number | undefined {
  const [, synced] = /^(\d+)-/.exec(textAt(status, "syncedResourceVersion") ?? "") ?? [];
  return numberAt(status, "observedGeneration") ?? (synced ? Number(synced) : undefined);
}

/** A controller may leave the top-level generation behind while it fails, so a failure is dated by its `own` alone. */
function isStale({ object }: Subject, condition: Condition | undefined, by: "own" | "any" = "any"): boolean {
  const overall = by === "any" ? observedGenerationOf(object) : undefined;
  // A condition's generation of zero is one that was never set.
  const observed = condition?.observedGeneration || overall;
  return observed !== undefined && observed < (object.metadata.generation ?? observed);
}

function stale({ object, ref }: Subject): Actual {
  const clause = say`has a status that describes an older spec than generation ${object.metadata.generation ?? 0}`;
  const remedy = inspect(ref, "Its operator has not acted on the latest change. If this lasts, check that it runs.");
  return actually(ref, "progressing", clause, { remedy });
}

/** A kind that Wavegate knows nothing about, read by the conventions that most operators follow. */
export const assessAnyKind: Assessor = (subject) => {
  const { object, ref } = subject;
  const conditions = conditionsOf(object);
  const type = READY_TYPES.find((wanted) => conditions.some((condition) => condition.type === wanted));
  if (type) return withDegradation(subject, byConditions(subject, type));
  const failure = conditions.find(({ type, status }) => status === "True" && FAILURE_TYPES.includes(type));
  if (failure) return unmet(subject, failure, `reports ${failure.type}`, "failed");
  if (conditions.some(({ type }) => type === "Accepted")) return byConditions(subject, "Accepted");
  const told = byParents(subject) ?? byPhase(subject);
  if (told) return told;
  if (object.status === undefined && hasNoStatusApi(subject)) return actually(ref, "ready", "exists");
  const silent = Object.keys(fieldsAt(object, "status") ?? {}).length === 0;
  return actually(ref, "unknown", silent ? "reports no status" : "reports nothing that tells whether it is ready");
};

/** Many operators keep an object Available while they call it Degraded. */
function withDegradation(subject: Subject, actual: Actual): Actual {
  const degraded = conditionOf(subject.object, "Degraded");
  if (
    actual.state !== "ready" ||
    degraded?.status !== "True" ||
    !outlasts(subject, degraded.changedAt, PATIENCE.install)
  )
    return actual;
  const { summary, evidence, remedy, since } = unmet(subject, degraded, "serves, but is degraded", "ready");
  return { ...actual, notice: summary, evidence, remedy, impaired: { reason: "degraded", since } };
}

/** Gateway API routes report once for each Gateway. */
function byParents(subject: Subject): Actual | undefined {
  const parents = itemsAt(subject.object, "status", "parents");
  return worstOf(
    parents.map((status) => byConditions({ ...subject, object: { ...subject.object, status } }, "Accepted")),
  );
}

function byPhase(subject: Subject): Actual | undefined {
  const { object, ref } = subject;
  const phase = textAt(object, "status", "phase") ?? textAt(object, "status", "state") ?? "";
  const state = PHASES.find(([pattern]) => pattern.test(phase))?.[1];
  if (!state) return undefined;
  if (isStale(subject, undefined)) return stale(subject);
  const label = reported(ref, phase, state === "ready" ? undefined : textAt(object, "status", "message"));
  return actually(ref, state, say`is ${label}`, { label });
}

/** A CRD without a status subresource defines configuration, which nothing will ever report on. */
function hasNoStatusApi({ ref, cluster }: Subject): boolean {
  const versions = itemsAt(crdOfKind(ref, cluster), "spec", "versions");
  return versions.length > 0 && versions.every((version) => !valueAt(version, "subresources", "status"));
}
