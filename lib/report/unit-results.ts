import { addTo } from "../model/collections";
import type { Unit } from "../model/unit";
import { isResource, type Result } from "../rules/draft";
import type { Cell } from "../status/cells";
import { sifted } from "./ignores";
import { byTelling } from "./stories";

/** The units that a finding is about: its own, that of the gate, and that of a cause which is in trouble itself. */
function unitsOf({ draft }: Result): Set<Unit> {
  const subjectUnits = draft.subjects
    .filter(isResource)
    .flatMap((subject) => (draft.reason === "dependency-cycle" ? (subject.child ?? []) : []));
  const units = [
    draft.unit,
    draft.order?.later?.unit,
    draft.when === "now" ? draft.culprit?.unit : undefined,
    ...subjectUnits,
  ];
  return new Set(units.filter((unit) => unit !== undefined));
}

const resultsByUnit: Cell<undefined, Map<Unit, Result[]>> = (_, reader) => {
  const byUnit = new Map<Unit, Result[]>();
  for (const result of reader.read(sifted, undefined).results)
    for (const unit of unitsOf(result)) addTo(byUnit, unit, result);
  return byUnit;
};

/** The findings about one unit, the most telling first. */
export const resultsOf: Cell<Unit, Result[]> = (unit, reader) =>
  (reader.read(resultsByUnit, undefined).get(unit) ?? []).toSorted(byTelling);
