import { groupBy, memoize } from "@/lib/base/collections";
import { entriesServing } from "@/lib/kube/catalog/operators";
import { apiActual } from "@/lib/kube/readiness/api";
import { isDown } from "@/lib/kube/readiness/verdict";
import { mention, say } from "@/lib/model/message";
import { clusterOf, HOME_CLUSTER, refKey } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import type { Resource, Unit } from "@/lib/model/unit";
import { resemblesGroup } from "../needs/lookalikes";
import type { Gap } from "../needs/need";
import type { Tracker } from "../status/cells";
import { shortfallsOf } from "../status/shortfalls";
import { isOpaque, mayHoldCrds, unidentifiedParts } from "../order/unread-units";
import { startsOnlyAfter } from "../structure/starts-after";
import type { Structure } from "../structure/structure";
import { capitalised, consumersPhrase, providerPhrase } from "../wording/phrases";
import { isResource, type FindingDraft } from "./shared/finding-draft";
import { causeOf } from "./shared/need-groups";
import type { Diagnostic, Rule } from "./shared/rule";
import { refusalsOf, stopsSync } from "./shared/stopped-sync";

type Explanation = Pick<
  FindingDraft,
  "severity" | "reason" | "message" | "detail" | "advice" | "culprit" | "uncertain"
>;

/** An explanation without its message, which names the consumers. */
type Grounds = Omit<Explanation, "message">;

const DECLARE = "If the platform or a bootstrap step installs it, declare that under providers in wavegate.yaml.";

/** A cluster known only by name and one known only by URL may be the same. */
function mayBeSame(a: string, b: string): boolean {
  return a !== HOME_CLUSTER && b !== HOME_CLUSTER && a.includes("://") !== b.includes("://");
}

/** The catalog knows a chart folder only by its name. Unrendered, it may wrap that chart with anything. */
const isUnrenderedFolder = ({ type, repository, valuesIncomplete }: UnreadPart) =>
  type === "chart" && !repository && valuesIncomplete === true;

/** The units that were not read in full, and so may install anything on a cluster. */
function unreadUnitsFor(cluster: string, units: readonly Unit[]): Unit[] {
  return units.filter(
    (unit) =>
      !unit.bringsNoApis &&
      (isOpaque(unit) || (unit.contents !== "inventory" && unit.unread.some(isUnrenderedFolder))) &&
      (unit.cluster === cluster || mayBeSame(unit.cluster, cluster) || unit.mayHoldUnitsForAnyCluster),
  );
}

function withoutCrds(consumer: Resource, structure: Structure, opaque: readonly Unit[]): Grounds | undefined {
  const { group, kind } = consumer.ref;
  const operator = structure.contexts.get(clusterOf(consumer.ref))?.providers.of("operator", consumer.kind)?.[0];
  if (!operator || operator.confidence === "guess") return undefined;
  const { resource } = operator;
  const [entry] = entriesServing(group, kind);
  const couldHoldThem = (unit: Unit) => unit === resource.unit || unit === consumer.unit || mayHoldCrds(unit);
  if (opaque.some(couldHoldThem)) return undefined;
  const [doubt] = opaque;
  const [toggle] = Object.keys(entry?.chartCrds?.switches ?? {});
  const skipped = resource.inferred?.from.skipsCrds;
  return {
    severity: doubt ? "note" : "warning",
    uncertain: doubt !== undefined,
    reason: "crds-not-installed",
    culprit: resource,
    detail: say`${resource.unit.ref} installs ${providerPhrase(resource, structure)}, but not its CRDs.${doubt ? say` But ${doubt.ref}, which could not be read, may bring them.` : ""}`,
    advice: say`${toggle && !skipped ? `Set ${toggle}: true in the chart's values, or install the CRDs in an earlier wave.` : "Install the CRDs in an earlier wave."} ${DECLARE}`,
  };
}

function onlyElsewhere(consumer: Resource, structure: Structure, opaque: readonly Unit[]): Grounds | undefined {
  const here = clusterOf(consumer.ref);
  if (opaque.length > 0) return undefined;
  for (const [cluster, { providers }] of structure.contexts) {
    const provider =
      cluster === here || mayBeSame(cluster, here) ? undefined : providers.of("crd", consumer.kind)?.[0].resource;
    if (!provider) continue;
    return {
      severity: "warning",
      reason: "other-cluster",
      culprit: provider,
      detail: say`${provider.unit.ref} installs it on ${mention(provider.ref, cluster)}, but this goes to ${mention(consumer.ref, here)}.`,
      advice: say`Install the operator on that cluster too. If the two are one cluster, list its name and server under clusters in wavegate.yaml.`,
    };
  }
  return undefined;
}

function likelyChart({ ref, unit: own }: Resource, opaque: readonly Unit[]): Grounds | undefined {
  for (const unit of opaque) {
    const chart = unidentifiedParts(unit).find(({ type, name }) => type === "chart" && resemblesGroup(name, ref.group));
    if (!chart) continue;
    const where = unit === own ? "the same unit" : unit.ref;
    return {
      severity: "note",
      reason: "unread-sources",
      uncertain: true,
      detail: say`Going by its name, that is ${mention(unit.ref, chart.name)} in ${where}. Whether it comes first was not judged.`,
      advice: say`Let Wavegate fetch the chart, or pass --chart ${mention(unit.ref, chart.name)}=PATH, or declare it under providers in wavegate.yaml.`,
    };
  }
  return undefined;
}

function explain(gaps: [Gap, ...Gap[]], structure: Structure, opaque: readonly Unit[]): Explanation {
  const [{ consumer, crd, inactive }] = gaps;
  const consumers = gaps.map((gap) => gap.consumer) as [Resource, ...Resource[]];
  const api = mention(consumer.ref, crd ? `${consumer.ref.group}/${consumer.version}` : consumer.ref.group);
  const needs = say`${consumersPhrase(consumers, "needs", "need")} the API ${api}`;
  if (crd)
    return {
      severity: "warning",
      reason: "version-not-served",
      culprit: crd,
      message: capitalised(say`${needs}, a version that ${crd.ref} does not serve.`),
      advice: say`No ordering helps. Use a version that the CRD serves.`,
    };
  if (inactive)
    return {
      severity: opaque.length > 0 ? "note" : "warning",
      uncertain: opaque.length > 0,
      reason: "not-activated",
      message: capitalised(
        say`${needs}, but no policy that Wavegate could read activates ${mention(consumer.ref, inactive)}.`,
      ),
      detail: say`The provider turns Healthy without that CRD, and never makes it.`,
      advice: say`List ${mention(consumer.ref, inactive)} in a ManagedResourceActivationPolicy.`,
    };
  const known = withoutCrds(consumer, structure, opaque) ?? onlyElsewhere(consumer, structure, opaque);
  if (known)
    return {
      ...known,
      message: capitalised(
        say`${needs}, and nothing ${known.uncertain ? "that Wavegate could read " : ""}installs its CRD on that cluster.`,
      ),
    };
  const likely = likelyChart(consumer, opaque);
  if (likely)
    return { ...likely, message: capitalised(say`${needs}, which probably comes from a chart that was not read.`) };
  const packages = structure.contexts.get(clusterOf(consumer.ref))?.providers.unknownPackages ?? [];
  const unread = opaque.length > 0 || packages.length > 0;
  return {
    severity: "note",
    reason: unread ? "unread-sources" : "not-in-repository",
    uncertain: unread,
    message: capitalised(say`${needs}, which nothing that Wavegate could read provides.`),
    detail: say`${unread ? "A source or a package that could not be read may hold it." : "It may come from outside this repository."}`,
    advice: say`${DECLARE}`,
  };
}

function judgeStructure(structure: Structure): FindingDraft[] {
  const opaqueOn = memoize((cluster: string) => unreadUnitsFor(cluster, structure.units));
  return [...groupBy(structure.gaps, ({ consumer }) => `${consumer.unit.id} ${consumer.ref.group}`).values()].map(
    (group) => {
      const [{ consumer }] = group;
      const inTime = opaqueOn(clusterOf(consumer.ref)).filter((unit) => !startsOnlyAfter(unit, consumer));
      const explanation = explain(group, structure, inTime);
      return {
        ...explanation,
        when: "rebuild",
        unit: consumer.unit,
        identity: consumer.ref.group,
        cause: explanation.culprit && causeOf(explanation.culprit, consumer.unit),
        subjects: group.map((gap) => gap.consumer),
      };
    },
  );
}

function isMissingLive(diagnostic: Diagnostic, unit: Unit, tracker: Tracker): boolean {
  const subjects = diagnostic.draft.subjects.filter(isResource);
  const isTracedToProvider = (subject: Resource) =>
    tracker.read(shortfallsOf, unit).some(({ need, refused }) => refused && need.consumer === subject);
  if (subjects.some(isTracedToProvider)) return false;
  if (refusalsOf(diagnostic, unit, tracker).includes("crd")) return true;
  // A provider among the unread sources may simply not have synced yet.
  if (diagnostic.finding.reason === "unread-sources") return false;
  return subjects.some(({ ref, version }) => isDown(apiActual(ref, version, tracker.live)));
}

export const missingProvider: Rule = {
  id: "missing-provider",
  traits: {
    title: "Nothing provides a kind on its cluster.",
    cardWords: { cause: "lacks the CRD", subject: "nothing provides it" },
    lacks: "api",
  },
  status: "an API is missing",
  judgeStructure,
  confirmLive: (...live) => (isMissingLive(...live) ? stopsSync(...live, "The live cluster lacks it too.") : undefined),
  story: {
    precedence: 40,
    cureKey: ({ draft: { cause, unit, identity } }) => (cause ? refKey(cause) : `${unit?.cluster} ${identity}`),
    joinsBySubjects: true,
    fallbackKey: ({ draft: { unit, identity } }) => `api ${unit?.cluster} ${identity}`,
  },
};
