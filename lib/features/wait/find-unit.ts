import { listSome } from "@/lib/model/names";
import type { UnitSummary } from "@/lib/model/report";

type Unit = UnitSummary<string>;

function spellingsOf({ ref: { kind, namespace = "", name, cluster } }: Unit): string[] {
  const spellings = [name, `${namespace}/${name}`, `${kind}/${name}`, `${kind}/${namespace}/${name}`];
  const placed = cluster ? spellings.map((spelling) => `${spelling}@${cluster}`) : [];
  return [...spellings, ...placed].map((spelling) => spelling.toLowerCase());
}

/** The unit that `name`, `namespace/name`, `Kind/name` or an id stands for. It throws if there are several. */
export function findUnit(units: readonly Unit[], wanted: string): Unit | undefined {
  const exact = units.find(({ id }) => id === wanted);
  const matches = exact ? [exact] : units.filter((unit) => spellingsOf(unit).includes(wanted.toLowerCase()));
  if (matches.length > 1)
    throw new Error(
      `${wanted} is the name of several units. Name one of ${listSome(
        matches.map(({ id }) => id),
        8,
      )}.`,
    );
  return matches[0];
}
