import type { NeedReport, NodeReport, Role, WaveSummary } from "@/lib/model/report";
import { believedMark, toneRank, WAVE_MARKS, type Mark } from "@/lib/view/marks";
import type { UnitView } from "@/lib/view/views";
import { figure, resourceCount, shortKind, unitName, waveTitle } from "@/lib/view/words";
import { AUTHORED_KINDS, NEED_KINDS, type Edge, type Graph, type Heading, type Item, type LinkKind } from "./graph";
import { indexFindings, isFalselyPassed, nodeMark } from "./node-mark";
import { withShortNames } from "./short-names";

type Node = NodeReport<string>;
type Need = NeedReport<string>;

export const ROLE_TITLES: Record<Role, string> = {
  crd: "CRDs",
  operator: "Operators",
  "custom-resource": "Custom resources",
  other: "Other",
};

const ROLE_REMARKS: Partial<Record<Role, string>> = { crd: "CRDs", operator: "operator" };

const LANES = Object.entries(ROLE_TITLES).map(([id, title]) => ({ id, title }));

export const OUTSIDE: Heading = { id: "outside", title: "In other units", note: "needed here" };

/** Nearly everything needs these, so they say little until something is wrong with them. */
const COMMONPLACE = ["namespace", "service-account", "config-map"];
const CALM_LINKS = 16;

function noteOf({ actual, result, source, ref }: Node): string | undefined {
  if (actual && actual.state !== "ready") return result?.message ?? actual.summary;
  return source?.file ?? (ref.namespace && `in namespace ${ref.namespace}`);
}

function disprovedOf(node: Node): string | undefined {
  if (!isFalselyPassed(node)) return undefined;
  return node.believed?.health === "Healthy" ? believedMark(node.believed).word : "Passed";
}

function itemOf(node: Node, column: string, mark: Mark): Item {
  const inferred = node.inferred !== mark.word ? node.inferred : undefined;
  return {
    id: node.id,
    column,
    lane: node.role,
    kind: shortKind(node.ref.kind),
    name: node.ref.name,
    mark,
    // A unit is a place to go, so it keeps a card of its own while there is room.
    pile: node.child ? undefined : node.ref.kind,
    remark:
      column === OUTSIDE.id
        ? `in ${unitName(node.unit)}`
        : node.hook
          ? "hook"
          : (inferred ?? (node.child && ROLE_REMARKS[node.role])),
    note: noteOf(node),
    disproved: disprovedOf(node),
    cause: node.mark?.as === "cause",
    inferred: node.inferred !== undefined,
    opens: node.child,
    aside: mark.recedes,
  };
}

function kindOf(need: Need, from: Item, to: Item): LinkKind {
  if (need.gate) return need.verdict === "deadlock" ? "circle" : AUTHORED_KINDS[need.gate.verdict];
  if (need.type === "makes" || need.type === "moved") return need.type;
  if (need.brokenNow || need.verdict === "deadlock") return to.mark.tone === "bad" ? "broken" : "held";
  const isBlamed = from.mark.tone !== "ok" && from.cause && toneRank(to.mark.tone) <= toneRank("warn");
  return need.verdict === "race" && isBlamed ? "harmful" : NEED_KINDS[need.verdict];
}

function edgesOf(needs: readonly Need[], items: readonly Item[]): Edge[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  const edges: Edge[] = [];
  for (const need of needs) {
    const [from, to] = [byId.get(need.provider), byId.get(need.consumer)];
    if (!from || !to) continue;
    const kind = kindOf(need, from, to);
    const label = need.gate ? `${to.name} depends on ${from.name}. ${need.gate.why}` : need.why;
    const isPlain = from.lane === "other" && to.lane === "other" && !from.opens;
    edges.push({
      from: from.id,
      to: to.id,
      kind,
      label,
      quiet: kind === "safe" && (COMMONPLACE.includes(need.type) || isPlain),
    });
  }
  return edges;
}

/** The waves that hold a CRD, an operator, a unit, or an end of a need that is not guaranteed. */
function notableWaves({ nodes, needs }: UnitView): Set<string> {
  const atRisk = new Set<string>();
  for (const need of needs) if (need.verdict !== "guaranteed") atRisk.add(need.provider).add(need.consumer);
  const notable = new Set<string>();
  for (const node of nodes) {
    if (node.role === "crd" || node.role === "operator" || node.child || atRisk.has(node.id)) notable.add(node.wave);
  }
  return notable;
}

function headingOf(wave: WaveSummary<string>, quiet: boolean, before: WaveSummary<string> | undefined): Heading {
  const { id, name, state, failed, size, gate } = wave;
  const contents = before?.gate?.perDependency
    ? `${figure(size)}, after ${size === 1 ? "its" : "their"} dependsOn`
    : resourceCount(size);
  return {
    id,
    title: waveTitle(wave),
    name,
    mark: state === "planned" ? undefined : WAVE_MARKS[state],
    note: failed > 0 ? `${figure(failed)} failed` : state === "passed-not-ready" ? "" : contents,
    ranAhead: state === "ran-ahead",
    gateAfter: id,
    // Where each unit waits for its own dependencies, the arrows are the gates.
    gate: gate?.perDependency ? undefined : gate,
    quiet,
  };
}

/** A unit's waves as columns, and its roles as lanes. `marks` are shown in place of health, by node id. */
export function unitGraph(view: UnitView, marks?: ReadonlyMap<string, Mark>): Graph {
  const findings = indexFindings(view.findings);
  const markFor = (node: Node) => marks?.get(node.id) ?? nodeMark(node, findings);
  const items = withShortNames([
    ...view.outside.map((node) => itemOf(node, OUTSIDE.id, markFor(node))),
    ...view.nodes.map((node) => itemOf(node, node.wave, markFor(node))),
  ]);
  const notable = notableWaves(view);
  const waves = view.unit.waves.map((wave, index, all) => headingOf(wave, !notable.has(wave.id), all[index - 1]));
  return {
    columns: view.outside.length > 0 ? [OUTSIDE, ...waves] : waves,
    lanes: LANES,
    items,
    edges: edgesOf(view.needs, items),
    calmLinks: CALM_LINKS,
  };
}
