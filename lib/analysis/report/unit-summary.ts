import { compareText, groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { timeAt, type KubeObject } from "@/lib/model/kube";
import { KIND } from "@/lib/model/kinds";
import { mention } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import { UNIT_STATES, type SyncSummary, type UnitSummary } from "@/lib/model/report";
import { selects } from "@/lib/model/selector";
import { resourcesOf, type SyncState, type Unit } from "@/lib/model/unit";
import { API_NEEDS } from "../needs/need";
import { PACKAGE_KINDS } from "../needs/package-offers";
import type { Diagnostic } from "../rules/shared/rule";
import { causeOf } from "../rules/shared/need-groups";
import { chosenProviderOf } from "../order/need-match";
import { byContent, type Cell } from "../status/cells";
import { observe } from "../status/observation";
import { standingOf } from "./headline";
import { roleOfUnit } from "./nodes";
import { reportedSummaryOf } from "./reported-summary";
import { diagnosticsOf } from "./unit-diagnostics";
import { dependsOnOf, usesOf, VERDICTS } from "./unit-order";
import { readingOfUnit } from "./unresolved";
import { waveSummariesOf } from "./wave-summaries";

const operatorsNeeded: Cell<Unit, UnitSummary["needs"]> = (unit, { structure }) => {
  const needs = structure
    .needsOf(unit)
    .filter(({ type, offers }) => API_NEEDS.includes(type) && offers.every(({ resource }) => resource.unit !== unit));
  const byProvider = groupBy(needs, (need) => chosenProviderOf(need).offer.resource);
  const ranked = [...byProvider].sort(
    ([a], [b]) => Number(structure.operators.has(b)) - Number(structure.operators.has(a)),
  );
  // The CRDs of an install count towards its operator.
  const byInstall = groupBy(ranked, ([provider, [need]]) =>
    PACKAGE_KINDS.includes(provider.kind)
      ? refKey(provider.ref)
      : `${provider.unit.id} ${provider.chart ? "" : need.consumer.ref.group}`,
  );
  return [...byInstall.values()].map((group) => {
    const [[provider]] = group;
    const verdicts = new Set(group.flatMap(([, some]) => some.map(({ verdict }) => verdict)));
    return {
      unit: provider.unit.id,
      operator: causeOf(provider),
      verdict: VERDICTS.find((verdict) => verdicts.has(verdict)) ?? "unknown",
    };
  });
};

function countsOf(diagnostics: readonly Diagnostic[]): UnitSummary["counts"] {
  const counts = { now: { error: 0, warning: 0, note: 0 }, rebuild: { error: 0, warning: 0, note: 0 } };
  for (const { finding } of diagnostics) counts[finding.when === "now" ? "now" : "rebuild"][finding.severity]++;
  return counts;
}

function syncSummaryOf(unit: Unit, sync: SyncState): SyncSummary {
  const { phase, startedAt, finishedAt, attempt, revision, queuedRevision, message, retriesLeft } = sync;
  return {
    phase,
    startedAt,
    finishedAt,
    attempt,
    revision,
    queuedRevision,
    isPartial: sync.isPartial,
    message: message ? [mention(unit.ref, message)] : undefined,
    retriesLeft: retriesLeft === Infinity ? "endless" : retriesLeft,
  };
}

function instanceOf(unit: Unit, object: KubeObject | undefined): UnitSummary["instance"] {
  if (!object) return undefined;
  const { uid, deletionTimestamp } = object.metadata;
  // A definition with a uid was read from the cluster, and is behind it while its sources are rendered again.
  const project = unit.definition.metadata.uid ? CONTROLLERS[unit.controller].projectOf?.(object) : undefined;
  return {
    uid,
    createdAt: timeAt(object, "metadata", "creationTimestamp"),
    hasMoved: (project !== undefined && project !== unit.project) || undefined,
    isDeleting: deletionTimestamp ? true : undefined,
  };
}

/** A new commit gives every unit a new revision, and must not make it a new unit. */
const repositoryOf = byContent<Unit, Unit["repository"]>(
  ({ id }, { structure }) => structure.translations.get(id)?.repository,
);

const otherNamespacesOf: Cell<Unit, string[] | undefined> = (unit) => {
  const namespaces = new Set<string>();
  for (const { ref, kind, child } of resourcesOf(unit)) {
    const namespace = kind === KIND.namespace ? ref.name : ref.namespace;
    if (namespace && namespace !== unit.namespace && !child) namespaces.add(namespace);
  }
  return namespaces.size > 0 ? [...namespaces].sort() : undefined;
};

export const unitSummary = byContent<Unit, UnitSummary>((unit, tracker) => {
  const { estate, live } = tracker;
  const diagnostics = tracker.read(diagnosticsOf, unit);
  const waves = waveSummariesOf(unit, diagnostics, tracker);
  const standing = standingOf(unit, diagnostics, waves, tracker);
  const silence = estate.config.silences.find(
    ({ unit: selector, expires }) => selects(selector, unit.ref) && !live.hasLasted(expires, 0),
  );
  return {
    id: unit.id,
    ref: unit.ref,
    controller: unit.controller,
    cluster: unit.cluster,
    namespace: unit.namespace,
    otherNamespaces: tracker.read(otherNamespacesOf, unit),
    project: unit.project,
    labels: unit.definition.metadata.labels ?? {},
    instance: instanceOf(unit, live.get(unit.ref)),
    parent: unit.self?.unit.id,
    source: unit.source,
    contents: unit.contents,
    reading: readingOfUnit(unit),
    repository: tracker.read(repositoryOf, unit),
    webAddress: CONTROLLERS[unit.controller].webAddress?.(unit, estate),
    ...standing,
    reported: reportedSummaryOf(unit, standing.state, tracker),
    counts: countsOf(diagnostics),
    waves,
    sync: estate.clusters.size > 0 && !unit.assumed ? syncSummaryOf(unit, tracker.read(observe, unit).sync) : undefined,
    needs: tracker.read(operatorsNeeded, unit),
    role: tracker.read(roleOfUnit, unit),
    dependsOn: tracker.read(dependsOnOf, unit),
    uses: tracker.read(usesOf, unit),
    silenced: silence && { reason: silence.reason, until: silence.expires },
  };
});

function gravityOf({ counts, state }: UnitSummary): number {
  const { error, warning } = counts[state === "planned" ? "rebuild" : "now"];
  return error > 0 ? 2 : warning > 0 ? 1 : 0;
}

export function worstFirst(a: UnitSummary, b: UnitSummary): number {
  return (
    UNIT_STATES.indexOf(a.state) - UNIT_STATES.indexOf(b.state) ||
    gravityOf(b) - gravityOf(a) ||
    compareText(a.ref.name, b.ref.name) ||
    compareText(a.id, b.id)
  );
}
