import { uniqueBy } from "../model/collections";
import { say } from "../model/message";
import type { NeedReport, NodeReport, UnitDetail } from "../model/report";
import { resourcesOf, type Resource, type Unit } from "../model/unit";
import type { Result } from "../rules/draft";
import type { Cell, Reader } from "../status/cells";
import { shortfallsOf } from "../status/shortfalls";
import { lineageOf } from "../structure/link-units";
import { consumingUnit } from "../structure/structure";
import { drawnNeedsOf, whyOf, type DrawnNeed } from "./drawn-needs";
import { sifted } from "./ignores";
import { nodeId } from "./node-id";
import { madeCrdsId, madeCrdsOf, Marks, nodeOf } from "./nodes";
import { byTelling, storyByFinding } from "./stories";
import { resultsOf } from "./unit-results";
import { unitSummary } from "./unit-summary";
import { unresolvedIn } from "./unresolved";

/** The findings about a unit, about the units inside it, and those whose cause it holds. */
const resultsWithin: Cell<Unit, Result[]> = (unit, reader) => {
  const inside = reader
    .read(sifted, undefined)
    .results.filter(
      ({ draft }) => draft.culprit?.unit === unit || (draft.unit && lineageOf(draft.unit).includes(unit)),
    );
  return [...new Set([...reader.read(resultsOf, unit), ...inside])].sort(byTelling);
};

function needReportsOf(
  drawn: readonly DrawnNeed[],
  made: ReadonlyMap<Resource, NodeReport>,
  reader: Reader,
): NeedReport[] {
  const units = reader.estate.clusters.size > 0 ? new Set(drawn.flatMap(({ all }) => all.map(consumingUnit))) : [];
  const broken = new Set([...units].flatMap((unit) => reader.read(shortfallsOf, unit).map(({ need }) => need)));
  const needs = drawn.map((edge): NeedReport => {
    const { provider, consumer, need, offer, all } = edge;
    return {
      provider: offer.event === "served" && made.has(offer.resource) ? madeCrdsId(provider) : nodeId(provider),
      consumer: nodeId(consumer),
      type: need.type,
      moment: need.moment,
      // Waiting is the very order that the other needs rely on.
      verdict:
        need.verdict === "race" && ["wait", "depends-on", "first-pod"].includes(need.type)
          ? "guaranteed"
          : need.verdict,
      why: whyOf(edge),
      confidence: offer.confidence,
      brokenNow: all.some((one) => broken.has(one)) || undefined,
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

export const unitDetail: Cell<Unit, UnitDetail> = (unit, reader) => {
  const results = reader.read(resultsWithin, unit);
  const marks = new Marks(results, reader.estate.clusters.size > 0);
  const resources = resourcesOf(unit);
  const drawn = reader.read(drawnNeedsOf, unit);
  const made = new Map(
    resources.flatMap((resource) => {
      const crds = madeCrdsOf(resource, reader);
      return crds ? [[resource, crds] as const] : [];
    }),
  );
  const outside = new Set(drawn.map(({ provider }) => provider).filter((provider) => provider.unit !== unit));
  const stories = reader.track((pass) =>
    results.flatMap(({ finding }) => pass.read(storyByFinding, undefined).get(finding.id) ?? []),
  );
  return {
    unit: reader.read(unitSummary, unit),
    nodes: resources.flatMap((resource) => [
      nodeOf(resource, marks, reader),
      ...[made.get(resource)].filter((crds) => crds !== undefined),
    ]),
    outside: [...outside].map((provider) => nodeOf(provider, marks, reader)),
    needs: needReportsOf(drawn, made, reader),
    findings: results.map(({ finding }) => finding),
    stories: uniqueBy(stories, ({ id }) => id),
    unresolved: unresolvedIn(unit),
  };
};
