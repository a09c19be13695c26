import type { UnitSummary } from "@/lib/model/report";

type Unit = UnitSummary<string>;

/** Whether a unit has no finding of its own, and only repeats the news of the unit inside it. */
function echoes({ counts: { now }, headline }: Unit, { headline: inner }: Unit): boolean {
  const isSame = headline.story ? headline.story === inner.story : headline.detail === inner.detail;
  return now.error + now.warning === 0 && isSame;
}

/** The ids of the units whose bad news is silenced, and of the apps of apps that would tell it all the same. */
export function silencedUnits(units: readonly Unit[]): Set<string> {
  const byId = new Map(units.map((unit) => [unit.id, unit]));
  const silenced = new Set(units.filter((unit) => unit.silenced && unit.state !== "ready"));
  for (const unit of silenced) {
    const parent = byId.get(unit.parent ?? "");
    if (parent?.state === "warning" && echoes(parent, unit)) silenced.add(parent);
  }
  return new Set([...silenced].map(({ id }) => id));
}
