import { addTo, byIdentity } from "@/lib/base/collections";
import type { Story } from "@/lib/model/finding";
import type { Unit } from "@/lib/model/unit";
import { isResource, type Result } from "../rules/draft";
import { byContent, type Cell, type Tracker } from "../status/cells";
import { lineageOf } from "@/lib/model/unit-tree";
import { sifted } from "./ignores";
import { storyByFinding } from "./stories";
import { byTelling } from "./telling-order";

const distinct = (units: (Unit | undefined)[]) => [...new Set(units.filter((unit) => unit !== undefined))];

/** The units that a finding is about: its own, that of the gate, and that of a cause which is in trouble itself. */
const unitsAbout = byIdentity(({ draft }: Result) =>
  distinct([
    draft.unit,
    draft.order?.later?.unit,
    draft.when === "now" ? draft.culprit?.unit : undefined,
    ...(draft.reason === "dependency-cycle" ? draft.subjects.filter(isResource).map(({ child }) => child) : []),
  ]),
);

const unitsAround = byIdentity(({ draft }: Result) =>
  distinct([draft.culprit?.unit, ...(draft.unit ? lineageOf(draft.unit) : [])]),
);

function resultsBy(unitsOf: (result: Result) => Unit[], tracker: Tracker): Map<Unit, Result[]> {
  const byUnit = new Map<Unit, Result[]>();
  for (const result of tracker.read(sifted, undefined).results)
    for (const unit of unitsOf(result)) addTo(byUnit, unit, result);
  return byUnit;
}

const aboutUnits: Cell<undefined, Map<Unit, Result[]>> = (_, tracker) => resultsBy(unitsAbout, tracker);

const withinUnits: Cell<undefined, Map<Unit, Result[]>> = (_, tracker) => resultsBy(unitsAround, tracker);

/** The findings about one unit, the most telling first. */
export const resultsOf: Cell<Unit, Result[]> = (unit, tracker) =>
  (tracker.read(aboutUnits, undefined).get(unit) ?? []).toSorted(byTelling);

/** The findings about a unit, about the units inside it, and those whose cause it holds. */
export const resultsWithin: Cell<Unit, Result[]> = (unit, tracker) => {
  const inside = tracker.read(withinUnits, undefined).get(unit) ?? [];
  return [...new Set([...tracker.read(resultsOf, unit), ...inside])].sort(byTelling);
};

/** For each finding about a unit, the id of its story. */
export const storyIdsOf = byContent<Unit, Record<string, string | undefined>>((unit, tracker) => {
  const stories = tracker.read(storyByFinding, undefined);
  return Object.fromEntries(tracker.read(resultsOf, unit).map(({ finding: { id } }) => [id, stories.get(id)?.id]));
});

export const storiesWithin: Cell<Unit, Story[]> = (unit, tracker) => {
  const stories = tracker.read(storyByFinding, undefined);
  return [...new Set(tracker.read(resultsWithin, unit).flatMap(({ finding }) => stories.get(finding.id) ?? []))];
};
