import { say } from "@/lib/model/message";
import type { Gate, NeedReport, NodeReport, UnitDetail } from "@/lib/model/report";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import type { Need } from "../needs/need";
import { bulky, type Tracker } from "../status/cells";
import { shortfallsOf } from "../status/shortfalls";
import { consumingUnit } from "../structure/structure";
import { drawnNeedsOf, isAuthored, whyOf, type DrawnNeed } from "./drawn-needs";
import { nodeId } from "./node-id";
import { madeCrdsId, madeCrdsOf, Marks, nodeOf } from "./nodes";
import { diagnosticsWithin, storiesWithin } from "./unit-diagnostics";
import { dependsOnOf, shownVerdict } from "./unit-order";
import { unitSummary } from "./unit-summary";
import { unresolvedIn } from "./unresolved";

function weakestGateOf(dependencies: readonly Need[], tracker: Tracker): Gate | undefined {
  const gates = dependencies.flatMap(({ consumer, offers: [{ resource }] }) => {
    const entries = consumer.child && tracker.read(dependsOnOf, consumer.child);
    return entries?.find(({ unit }) => unit === resource.child?.id)?.gate ?? [];
  });
  return gates.find(({ verdict }) => verdict !== "holds") ?? gates[0];
}

function needReportsOf(
  drawn: readonly DrawnNeed[],
  made: ReadonlyMap<Resource, NodeReport>,
  tracker: Tracker,
): NeedReport[] {
  const units = tracker.estate.clusters.size > 0 ? new Set(drawn.flatMap(({ all }) => all.map(consumingUnit))) : [];
  const broken = new Set([...units].flatMap((unit) => tracker.read(shortfallsOf, unit).map(({ need }) => need)));
  const needs = drawn.map((edge): NeedReport => {
    const { provider, consumer, need, offer, all } = edge;
    return {
      provider: offer.event === "served" && made.has(offer.resource) ? madeCrdsId(provider) : nodeId(provider),
      consumer: nodeId(consumer),
      type: need.type,
      moment: need.moment,
      verdict: shownVerdict(need),
      why: whyOf(edge),
      confidence: offer.confidence,
      brokenNow: all.some((one) => broken.has(one)) || undefined,
      gate: isAuthored(need) ? weakestGateOf(all, tracker) : undefined,
    };
  });
  const makes = [...made].map(([operator, crds]): NeedReport => ({
    provider: nodeId(operator),
    consumer: crds.id,
    type: "makes",
    moment: "ready",
    verdict: "guaranteed",
    why: say`${operator.ref} installs these CRDs at run time.`,
    confidence: "catalog",
  }));
  return [...needs, ...makes];
}

export const unitDetail = bulky<Unit, UnitDetail>((unit, tracker) => {
  const diagnostics = tracker.read(diagnosticsWithin, unit);
  const marks = new Marks(diagnostics, tracker.estate.clusters.size > 0);
  const resources = resourcesOf(unit);
  const drawn = drawnNeedsOf(unit, tracker);
  const made = new Map(
    resources.flatMap((resource) => {
      const crds = madeCrdsOf(resource, tracker);
      return crds ? [[resource, crds] as const] : [];
    }),
  );
  const outside = new Set(drawn.map(({ provider }) => provider).filter((provider) => provider.unit !== unit));
  return {
    unit: tracker.read(unitSummary, unit),
    nodes: resources.flatMap((resource) => [
      nodeOf(resource, marks, tracker),
      ...[made.get(resource)].filter((crds) => crds !== undefined),
    ]),
    outside: [...outside].map((provider) => nodeOf(provider, marks, tracker)),
    needs: needReportsOf(drawn, made, tracker),
    findings: diagnostics.map(({ finding }) => finding),
    stories: tracker.read(storiesWithin, unit),
    unresolved: unresolvedIn(unit),
  };
});
