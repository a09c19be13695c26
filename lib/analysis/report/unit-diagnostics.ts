import { addTo, byIdentity } from "@/lib/base/collections";
import type { Story } from "@/lib/model/finding";
import type { Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import type { Diagnostic } from "../rules/shared/rule";
import { byContent, type Cell, type Tracker } from "../status/cells";
import { afterIgnores } from "./ignores";
import { storyByFinding } from "./stories";
import { byTelling } from "./telling-order";
import { foreignCauseOf } from "./tenant-findings";

const distinct = (units: (Unit | undefined)[]) => [...new Set(units.filter((unit) => unit !== undefined))];

/** The units that a finding is about: its own, that of the gate, and that of a cause which is in trouble itself. */
const unitsAbout = byIdentity(({ draft }: Diagnostic) =>
  distinct([
    draft.unit,
    draft.order?.later?.unit,
    draft.when === "now" ? draft.culprit?.unit : undefined,
    ...(draft.alsoAbout ?? []),
  ]),
);

const unitsOfTenantAbout = (diagnostic: Diagnostic) =>
  unitsAbout(diagnostic).filter((unit) => unit !== foreignCauseOf(diagnostic));

const unitsAround = byIdentity(({ draft }: Diagnostic) =>
  distinct([draft.culprit?.unit, ...(draft.unit ? lineageOf(draft.unit) : [])]),
);

function diagnosticsBy(unitsOf: (diagnostic: Diagnostic) => Unit[], tracker: Tracker): Map<Unit, Diagnostic[]> {
  const byUnit = new Map<Unit, Diagnostic[]>();
  for (const diagnostic of tracker.read(afterIgnores, undefined).diagnostics)
    for (const unit of unitsOf(diagnostic)) addTo(byUnit, unit, diagnostic);
  return byUnit;
}

const aboutUnits: Cell<undefined, Map<Unit, Diagnostic[]>> = (_, tracker) =>
  diagnosticsBy(tracker.estate.config.hasTenants ? unitsOfTenantAbout : unitsAbout, tracker);

const withinUnits: Cell<undefined, Map<Unit, Diagnostic[]>> = (_, tracker) => diagnosticsBy(unitsAround, tracker);

/** The findings about one unit, the most telling first. */
export const diagnosticsOf: Cell<Unit, Diagnostic[]> = (unit, tracker) =>
  (tracker.read(aboutUnits, undefined).get(unit) ?? []).toSorted(byTelling);

/** The findings about a unit, about the units inside it, and those whose cause it holds. */
export const diagnosticsWithin: Cell<Unit, Diagnostic[]> = (unit, tracker) => {
  const inside = tracker.read(withinUnits, undefined).get(unit) ?? [];
  return [...new Set([...tracker.read(diagnosticsOf, unit), ...inside])].sort(byTelling);
};

/** For each finding about a unit, the id of its story. */
export const storyIdsOf = byContent<Unit, Record<string, string | undefined>>((unit, tracker) => {
  const stories = tracker.read(storyByFinding, undefined);
  return Object.fromEntries(tracker.read(diagnosticsOf, unit).map(({ finding: { id } }) => [id, stories.get(id)?.id]));
});

export const storiesWithin: Cell<Unit, Story[]> = (unit, tracker) => {
  const stories = tracker.read(storyByFinding, undefined);
  return [...new Set(tracker.read(diagnosticsWithin, unit).flatMap(({ finding }) => stories.get(finding.id) ?? []))];
};
