import { unitMark } from "@/lib/present/layout/unit-mark";
import type { Story } from "@/lib/model/finding";
import type { UnitSummary } from "@/lib/model/report";
import { hasWords } from "@/components/controls/filters";
import type { Parameters } from "@/components/data/use-address";

type Unit = UnitSummary<string>;

export const FACETS: { name: string; label: string; of: (unit: Unit) => string | undefined }[] = [
  { name: "state", label: "State", of: (unit) => unitMark(unit).word },
  { name: "cluster", label: "Cluster", of: (unit) => unit.cluster },
  { name: "project", label: "Project", of: (unit) => unit.project },
  { name: "namespace", label: "Namespace", of: (unit) => unit.namespace },
];

export const FILTER_NAMES = [...FACETS.map(({ name }) => name), "find"];

function passes(unit: Unit, parameters: Parameters): boolean {
  if (!FACETS.every(({ name, of }) => !parameters[name] || parameters[name] === of(unit))) return false;
  const labels = Object.entries(unit.labels).map(([name, value]) => `${name}=${value}`);
  return hasWords([unit.id, unit.status, ...labels].join(" "), parameters.find);
}

/** The units that match, the causes that touch them, and for the graph those units with what they need. */
export function filterEstate(all: Unit[], stories: Story<string>[], parameters: Parameters) {
  if (!FILTER_NAMES.some((name) => parameters[name])) return { units: all, causes: stories, drawn: all };
  const units = all.filter((unit) => passes(unit, parameters));
  const ids = new Set(units.map(({ id }) => id));
  const needed = new Set(
    units.flatMap(({ uses = [], dependsOn = [] }) => [...uses, ...dependsOn].map(({ unit }) => unit)),
  );
  return {
    units,
    causes: stories.filter(({ unit = "", heldUp }) => ids.has(unit) || heldUp.units.some((id) => ids.has(id))),
    drawn: all.filter(({ id }) => ids.has(id) || needed.has(id)),
  };
}
