import { compareText, groupBy } from "@/lib/base/collections";
import { describeRef, type Ref, unitId } from "@/lib/model/ref";
import type { NodeReport, UnitDetail, UnitSummary, Verdict, WaveSummary } from "@/lib/model/report";
import type { View } from "@/lib/view/view";
import { listSome } from "@/lib/model/names";

export interface WaveEntry extends WaveSummary<string> {
  nodes: NodeReport<string>[];
  /** The API groups that the wave installs. */
  provides: string[];
  /** Providers outside this wave, each with its worst verdict. */
  waitsFor: { ref: Ref; verdict: Verdict }[];
}

export interface UnitEntry {
  unit: UnitSummary<string>;
  waves: WaveEntry[];
}

const VERDICTS_WORST_FIRST: Verdict[] = ["deadlock", "race", "unknown", "guaranteed"];
const NAMES_PER_KIND = 8;

/** Every unit, parents first, with what each of its waves holds, provides and waits for. */
export function waveReference(alternative: View): UnitEntry[] {
  return alternative.plan().flatMap(({ ref }) => {
    const detail = alternative.detail(unitId(ref));
    if (!detail) return [];
    const nodes = new Map([...detail.outside, ...detail.nodes].map((node) => [node.id, node]));
    return [{ unit: detail.unit, waves: detail.unit.waves.map((wave) => waveEntry(wave, detail, nodes)) }];
  });
}

function waveEntry(
  wave: WaveSummary<string>,
  detail: UnitDetail<string>,
  byId: Map<string, NodeReport<string>>,
): WaveEntry {
  const nodes = detail.nodes.filter((node) => node.wave === wave.id);
  const own = new Set(nodes.map(({ id }) => id));
  const rank = ({ verdict }: { verdict: Verdict }) => VERDICTS_WORST_FIRST.indexOf(verdict);
  const waits = new Map<string, WaveEntry["waitsFor"][number]>();
  for (const { consumer, provider, verdict } of detail.needs
    .filter((need) => own.has(need.consumer))
    .sort((a, b) => rank(a) - rank(b))) {
    const ref = byId.get(provider)?.ref;
    const isSettledInside = own.has(provider) && verdict === "guaranteed";
    if (ref && provider !== consumer && !isSettledInside && !waits.has(provider)) waits.set(provider, { ref, verdict });
  }
  return {
    ...wave,
    nodes,
    provides: [...new Set(nodes.flatMap((node) => node.provides ?? []))].sort(),
    waitsFor: [...waits.values()].sort(
      (a, b) => rank(a) - rank(b) || compareText(describeRef(a.ref), describeRef(b.ref)),
    ),
  };
}

/** "Wave -2 (CRDs)". */
export function waveTitle({ label, name }: WaveSummary<string>): string {
  return name ? `${label} (${name})` : label;
}

function nodeName({ ref, hook, inferred, hoistedFrom }: NodeReport<string>): string {
  const marks = [hook && "hook", inferred, hoistedFrom && `hoisted from wave ${hoistedFrom.wave}`].filter(Boolean);
  return marks.length > 0 ? `${ref.name} (${marks.join(", ")})` : ref.name;
}

/** A line for each kind. Units are all named, since each has a section of its own. */
export function contentLines({ nodes }: WaveEntry, limit = NAMES_PER_KIND): string[] {
  return [...groupBy(nodes, ({ ref }) => ref.kind)].map(
    ([kind, group]) => `${kind}: ${listSome(group.map(nodeName), group[0].child ? Infinity : limit)}`,
  );
}

/** A line for each kind, or for each resource where they are few or are units. */
export function briefContentLines({ nodes }: WaveEntry): string[] {
  return [...groupBy(nodes, ({ ref }) => ref.kind)].flatMap(([kind, group]) =>
    group.length > 3 && !group[0].child ? [`${kind} (${group.length})`] : group.map(({ ref }) => describeRef(ref)),
  );
}

export function waitLines({ waitsFor }: WaveEntry): string[] {
  return [...groupBy(waitsFor, ({ ref, verdict }) => `${ref.kind} ${verdict}`).values()].map((group) => {
    const names = listSome([...new Set(group.map(({ ref }) => ref.name))], NAMES_PER_KIND);
    return `${group[0].ref.kind}: ${names} (${group[0].verdict})`;
  });
}

export function emptyReason({ contents }: UnitSummary<string>): string {
  return contents === "unread" ? "Its contents were not read." : "It holds nothing.";
}
