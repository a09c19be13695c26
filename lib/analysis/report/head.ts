import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import { holdsObjects } from "@/lib/model/cluster";
import type { Estate } from "@/lib/model/estate";
import type { ClusterSummary, ReportHead, Unresolved } from "@/lib/model/report";
import type { Cell } from "../status/cells";
import type { Pass } from "../status/pass";
import { unresolvedIn, unresolvedPart } from "./unresolved";

const UNIT_KINDS = ALL_CONTROLLERS.flatMap(({ unitKinds }) => unitKinds);

const unresolved: Cell<undefined, Unresolved[]> = (_, { structure, estate }) => [
  ...(estate.rendering?.unread ?? []).map((part) => unresolvedPart(part)),
  ...structure.units.flatMap(unresolvedIn),
];

const destinations: Cell<undefined, string[]> = (_, { structure }) =>
  [...new Set(structure.units.map((unit) => unit.cluster))].sort();

function connectedClusters({ clusters }: Estate): ClusterSummary[] {
  return [...clusters.values()].map(({ id, origin, context, connection, kinds }) => {
    const gaps: ClusterSummary["gaps"] = [];
    for (const [kind, { coverage }] of kinds)
      if (coverage.state !== "listed" && coverage.state !== "not-served") gaps.push({ kind, coverage });
    const hidesUnits = gaps.some(({ kind, coverage }) => UNIT_KINDS.includes(kind) && !holdsObjects(coverage));
    return { id, origin, context, connection, gaps, hidesUnits: hidesUnits || undefined };
  });
}

function unreadKinds(clusters: readonly ClusterSummary[]): Unresolved[] {
  return clusters.flatMap(({ id, gaps }) =>
    gaps
      .filter(({ coverage }) => coverage.state === "forbidden" || coverage.state === "failed")
      .map(({ kind, coverage }) => ({
        reason: `${kind} could not be listed on ${id}, so its objects are unknown: ${coverage.error ?? coverage.state}`,
        hint: coverage.state === "forbidden" ? "wavegate rbac prints the role that Wavegate needs." : undefined,
      })),
  );
}

export function headOf(pass: Pass): ReportHead {
  const { estate, structure } = pass;
  const connected = connectedClusters(estate);
  const others = pass.read(destinations, undefined).filter((id) => !estate.clusters.has(id));
  const inUse = ALL_CONTROLLERS.filter(({ name }) => structure.units.some((unit) => unit.controller === name));
  const states = [...estate.clusters.values()];
  const unread = [
    ...unreadKinds(connected),
    ...states.flatMap(({ unread = [] }) => unread.map((reason) => ({ reason }))),
  ];
  const assumed = states.flatMap(({ assumption }) => assumption ?? []);
  return {
    now: estate.now,
    live: estate.clusters.size > 0,
    root: estate.rendering?.name,
    repository: estate.rendering?.repository,
    ...inUse.reduce((fields, controller) => ({ ...fields, ...controller.reportHead?.(estate) }), {}),
    clusters: [...connected, ...others.map((id) => ({ id, gaps: [] }))],
    assumptions:
      assumed.length > 0 ? [...assumed, ...(estate.rendering?.assumptions ?? [])] : estate.rendering?.assumptions,
    unresolved: unread.length > 0 ? [...pass.read(unresolved, undefined), ...unread] : pass.read(unresolved, undefined),
  };
}
