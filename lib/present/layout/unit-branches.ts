import { groupBy } from "@/lib/base/collections";
import type { UnitSummary } from "@/lib/model/report";
import { toneRank } from "@/lib/view/marks";
import { sharedStartOf } from "./short-names";
import { unitMark } from "./unit-mark";

type Unit = UnitSummary<string>;

/** One name in the tree of units. */
export interface Branch {
  id: string;
  /** A unit, and those of its own name that it applies, as a Kustomization does its HelmRelease. */
  units: [Unit, ...Unit[]];
  /** The one of `units` whose state the branch shows. */
  worst: Unit;
  /** The name, less the start that its neighbours share. */
  label: string;
  /** What tells it from a branch of the same name. */
  distinction?: string;
  /** Worst first, by the worst unit in each. */
  inner: Branch[];
}

/** The kind, cluster or namespace by which the unit differs from each of the others. */
export function distinctionOf({ ref }: Unit, namesakes: readonly Unit[]): string | undefined {
  const parts = ["kind", "cluster", "namespace"] as const;
  const telling = new Set(namesakes.map((other) => parts.find((part) => other.ref[part] !== ref[part])));
  return parts.flatMap((part) => (telling.has(part) && ref[part]) || []).join(" · ") || undefined;
}

const gravity = (unit: Unit) => toneRank(unitMark(unit).tone);

function labelBranches(siblings: Branch[]): void {
  const start = sharedStartOf(siblings.map(({ label }) => label));
  for (const branch of siblings) {
    if (start && branch.label.startsWith(start)) branch.label = `…${branch.label.slice(start.length)}`;
    labelBranches(branch.inner);
  }
}

/** The units, which come worst first, each under the one that applies it. */
export function branchesOf(units: readonly Unit[]): Branch[] {
  const byId = new Map(units.map((unit) => [unit.id, unit]));
  const branches = new Map<string, Branch | undefined>();
  const roots: Branch[] = [];

  // Placing a unit places those above it first, so each branch stands where its worst unit would.
  function place(unit: Unit): Branch | undefined {
    if (branches.has(unit.id)) return branches.get(unit.id);
    // Units that apply each other meet this empty entry, which makes one of them a root.
    branches.set(unit.id, undefined);
    const parent = byId.get(unit.parent ?? "");
    let branch = parent && place(parent);
    if (branch && parent?.ref.name === unit.ref.name) {
      branch.units.push(unit);
      if (gravity(unit) < gravity(branch.worst)) branch.worst = unit;
    } else {
      const siblings = branch?.inner ?? roots;
      branch = { id: unit.id, units: [unit], worst: unit, label: unit.ref.name, inner: [] };
      siblings.push(branch);
    }
    branches.set(unit.id, branch);
    return branch;
  }

  const all = new Set(units.flatMap((unit) => place(unit) ?? []));
  for (const namesakes of groupBy(all, ({ label }) => label).values()) {
    // A few stand for all, since a fleet can have one name on a thousand clusters.
    const others = namesakes.slice(0, 20).map((branch) => branch.units[0]);
    for (const branch of namesakes) branch.distinction = distinctionOf(branch.units[0], others);
  }
  labelBranches(roots);
  return roots;
}
