import { compareText, groupBy, memoize } from "@/lib/base/collections";
import { countOf } from "@/lib/model/message";
import type { UnitSummary } from "@/lib/model/report";
import { appItem, appsOf, unitEdges, type App } from "./apps";
import { isAuthored, ONE_LANE, type Edge, type Graph, type Heading } from "./graph";
import { neighboursOf, ranker, reachedFrom, withoutCircles } from "./reach";
import { withShortNames } from "./short-names";

const CALM_LINKS = 70;
/** The places of the columns that no rank decides. */
const PLACES = { users: 1e6, apart: 1e6 + 1 };

/** The authored order decides first, then what is sure, then what most units need. */
function orderingEdges(edges: readonly Edge[]): Edge[] {
  const demand = groupBy(edges, ({ from }) => from);
  const weight = (edge: Edge) => (isAuthored(edge) ? 0 : edge.kind === "safe" ? 1 : 2);
  const demandOf = ({ from }: Edge) => demand.get(from)?.length ?? 0;
  const sorted = edges.toSorted((a, b) => weight(a) - weight(b) || demandOf(b) - demandOf(a));
  return withoutCircles(sorted);
}

function headingsOf(places: ReadonlyMap<number, App[]>): Heading[] {
  const sorted = [...places].sort(([a], [b]) => a - b);
  const steps = sorted.filter(([place]) => place !== PLACES.apart).length;
  return sorted.map(([place, apps], index) => {
    const id = String(place);
    const all = countOf(apps.length, "app");
    if (place === PLACES.apart) return { id, title: steps > 0 ? "The rest" : "All units", note: "no need is known" };
    const operators = apps.filter(({ role }) => role === "operator").length;
    const first = operators > 0 ? "Operators" : "Needed by others";
    const title = place === PLACES.users ? "Their users" : (["CRDs", first][place] ?? `Built on ${index}`);
    const others = apps.length > operators ? `, ${apps.length - operators} more` : "";
    const note = operators > 0 ? countOf(operators, "operator") + others : all;
    return { id, title: steps > 1 ? `${index + 1}. ${title}` : title, note };
  });
}

/** Every unit, in the order in which a rebuild needs them: CRDs, then operators, then their users. */
export function estateGraph(units: readonly UnitSummary<string>[]): Graph {
  const appOf = appsOf(units);
  const apps = [...new Set(appOf.values())].sort((a, b) => compareText(a.units[0].ref.name, b.units[0].ref.name));
  // By name and not worst first, or a change of health could move a unit to another column.
  const edges = unitEdges(apps.flatMap((app) => app.units))
    .map((edge): Edge => ({ ...edge, from: appOf.get(edge.from)?.id ?? "", to: appOf.get(edge.to)?.id ?? "" }))
    .filter(({ from, to }) => from !== to);
  const authoredEnds = new Set(edges.filter(isAuthored).flatMap(({ from, to }) => [from, to]));
  const isRoot = (app?: App) =>
    app !== undefined && app.holds > 1 && app.role !== "operator" && !authoredEnds.has(app.id);
  const ordering = orderingEdges(edges.filter(({ from, to }) => !isRoot(appOf.get(from)) && !isRoot(appOf.get(to))));
  const [earlier, later] = [neighboursOf(ordering, "backward"), neighboursOf(ordering, "forward")];
  const rankOf = ranker(ordering, (id) => (appOf.get(id)?.role === "crd" ? 0 : 1));

  function placeOf(app: App): number {
    if (isRoot(app)) return PLACES.apart;
    if (later.has(app.id) || app.role === "operator" || app.role === "crd") return rankOf(app.id);
    return earlier.has(app.id) ? PLACES.users : PLACES.apart;
  }

  let piles = 0;
  const pileOf = memoize<string, string>(() => String(piles++));
  const items = apps.map((app) => {
    const place = placeOf(app);
    // Users that need the same can share a card, and so their arrows.
    const pile =
      place >= PLACES.users && !isRoot(app) && ordering.length > 0
        ? pileOf([...new Set(earlier.get(app.id))].sort().join())
        : undefined;
    return { ...appItem(app, String(place)), lane: ONE_LANE.id, pile };
  });
  const forward = new Set(ordering);
  const ancestorsOf = memoize((id: string) => reachedFrom([id], earlier));
  const isImplied = ({ from, to }: Edge) =>
    earlier.get(to)?.some((other) => other !== from && ancestorsOf(other).has(from));
  return {
    columns: headingsOf(groupBy(apps, placeOf)),
    lanes: [ONE_LANE],
    items: withShortNames(items),
    edges: edges.map((edge) => ({ ...edge, quiet: !forward.has(edge) || isImplied(edge) })),
    calmLinks: CALM_LINKS,
  };
}
