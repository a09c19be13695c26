import { byIdentity } from "@/lib/base/collections";
import type { UnitSummary } from "@/lib/model/report";
import type { Branch } from "./unit-branches";
import { isAlarming, unitMark } from "./unit-mark";

type Unit = UnitSummary<string>;

/** A line of the list: a branch, or with `rest` the count of the calm branches in it that are left out. */
export interface OutlineRow {
  branch: Branch;
  depth: number;
  isOpen: boolean;
  rest?: number;
}

export interface OutlineChoices {
  /** The id of the unit on the screen. */
  current?: string;
  /** The branches that the user has opened or closed, by id. */
  opened?: ReadonlyMap<string, boolean>;
  /** A filter, which keeps the units that pass it and the way to them. */
  matches?: (unit: Unit) => boolean;
}

/** A row that hides this few saves nothing. */
const FEW = 3;

function holding(passes: (unit: Unit) => boolean): (branch: Branch) => boolean {
  const holds: (branch: Branch) => boolean = byIdentity(
    ({ units, inner }: Branch) => units.some(passes) || inner.some(holds),
  );
  return holds;
}

/** Where something is in trouble, what is calm starts folded, so that it buries no trouble further down. */
export function outlineOf(roots: readonly Branch[], { current, opened, matches }: OutlineChoices): OutlineRow[] {
  const holdsTrouble = holding((unit) => isAlarming(unitMark(unit)));
  const holdsCurrent = holding(({ id }) => id === current);
  const holdsMatch = matches && holding(matches);
  const isCalm = !roots.some(holdsTrouble);
  const matters = (branch: Branch) => isCalm || holdsTrouble(branch) || holdsCurrent(branch);

  function shownIn(branch: Branch): Branch[] {
    const { id, inner } = branch;
    if (holdsMatch) return inner.filter(holdsMatch);
    const choice = opened?.get(id);
    if (choice !== undefined) return choice ? inner : [];
    if (!matters(branch)) return [];
    const pressing = inner.filter(matters);
    return pressing.length > 0 && inner.length - pressing.length > FEW ? pressing : inner;
  }

  function rowsOf(branch: Branch, depth: number): OutlineRow[] {
    const shown = shownIn(branch);
    const isOpen = shown.length > 0;
    const rest = isOpen && !holdsMatch ? branch.inner.length - shown.length : 0;
    return [
      { branch, depth, isOpen },
      ...shown.flatMap((inner) => rowsOf(inner, depth + 1)),
      ...(rest > 0 ? [{ branch, depth: depth + 1, isOpen, rest }] : []),
    ];
  }

  return roots.filter((root) => holdsMatch?.(root) ?? true).flatMap((root) => rowsOf(root, 0));
}
