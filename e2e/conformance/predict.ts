/* What Wavegate says of a generated repository. */
import type { Fix, FixKind } from "@/lib/model/fix";
import type { Verdict } from "@/lib/model/report";
import { resourcesOf, type Resource } from "@/lib/model/unit";
import type { NeedType } from "@/lib/analysis/needs/need";
import { buildStructure } from "@/lib/analysis/structure/structure";
import { loadEstates } from "@/server/engine/load-estates";
import { Fixer } from "@/server/features/fixes/fixer";
import type { Renderer } from "@/server/sources/render/renderer";
import { keyOf } from "./estates/plan";

export interface PredictedNeed {
  type: NeedType;
  consumer: string;
  provider: string;
  providerUnit: string;
  verdict: Verdict;
}

export interface Prediction {
  /** The worst of its needs. */
  verdict: Verdict;
  needs: PredictedNeed[];
  /** For each unit, the places of its objects. */
  order: { key: string; step: number; rank: number }[][];
}

export interface Repair {
  patch: string;
  kinds: FixKind[];
}

/** Needs that are an order in themselves: the consumer waits, and cannot lose a race. */
const ORDERS: readonly NeedType[] = ["wait", "depends-on", "input"];
const WORST_FIRST: readonly Verdict[] = ["deadlock", "race", "unknown"];

const keyOfRef = ({ ref }: Pick<Resource, "ref">) => keyOf(ref.kind, ref.name);

export async function predict(repo: string, renderer: Renderer): Promise<Prediction> {
  const [estate] = await loadEstates({ repo, offline: true }, renderer);
  if (!estate) throw new Error(`${repo} has no root`);
  const structure = buildStructure(estate);
  const unread = structure.units.find(({ unread, failures }) => unread.length + failures.length > 0);
  if (unread) throw new Error(`${repo}: ${unread.id}: ${JSON.stringify([...unread.unread, ...unread.failures])}`);
  const needs = structure.needs
    .filter(({ type, verdict }) => verdict === "deadlock" || !ORDERS.includes(type))
    .map(({ type, consumer, offers: [{ resource }], verdict }) => ({
      type,
      consumer: keyOfRef(consumer),
      provider: keyOfRef(resource),
      providerUnit: keyOfRef(resource.unit),
      verdict,
    }));
  return {
    verdict: WORST_FIRST.find((worst) => needs.some(({ verdict }) => verdict === worst)) ?? "guaranteed",
    needs,
    order: structure.units
      .filter(({ assumed }) => !assumed)
      .map((unit) => resourcesOf(unit).map((each) => ({ key: keyOfRef(each), step: each.wave.step, rank: each.rank }))),
  };
}

/** The patch that `wavegate fix` would print, if it leaves no warning or error. With none of those, it is for the notes. */
export async function repair(repo: string, renderer: Renderer): Promise<Repair | undefined> {
  const fixer = await Fixer.open(repo, (overlay) => loadEstates({ repo, offline: true, overlay }, renderer));
  const faults = () => fixer.findings().filter(({ severity }) => severity !== "note");
  const fixes: Fix[] = [];
  const notes = fixer.findings().filter(({ rule }) => rule === "unordered" || rule === "leaky-gate");
  for (const finding of faults().length > 0 ? faults() : notes)
    if (fixer.findings().some(({ id }) => id === finding.id)) fixes.push(await fixer.fix(finding));
  const kinds = fixes.filter(({ status }) => status !== "manual").flatMap((fix) => fix.kinds);
  return kinds.length > 0 && faults().length === 0 ? { patch: fixer.patch(), kinds: [...new Set(kinds)] } : undefined;
}
