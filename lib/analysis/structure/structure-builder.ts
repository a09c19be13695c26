import { isSameData } from "@/lib/base/same-data";
import type { Estate } from "@/lib/model/estate";
import { kindKey } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import { holdersOf } from "@/lib/model/unit-tree";
import { withKeptNeeds } from "./kept-needs";
import { ChildLinks, linkedCopies } from "./link-units";
import { hasSameSettings, hasSameStructure } from "./same-structure";
import { isSameTranslation } from "./same-translation";
import { solveUnits, structureOf, translate, type Structure } from "./structure";
import { Translations } from "./translation-cache";

/** What a new structure means for a result that was worked out for some key. */
export type Fate = "kept" | "changed" | "gone";

export interface NextStructure {
  structure: Structure;
  /** Set if the structure is new, and shares units with the one before. */
  fateOf?: (key: unknown) => Fate;
}

/** The resources that lead down to a unit which has come or gone. */
function relinkedBetween(before: readonly Unit[], after: readonly Unit[]): Set<Resource> {
  const missingFrom = (units: readonly Unit[], others: ReadonlySet<Unit>) => units.filter((unit) => !others.has(unit));
  const differing = [...missingFrom(before, new Set(after)), ...missingFrom(after, new Set(before))];
  return new Set(differing.flatMap(({ self }) => (self ? holdersOf(self) : [])));
}

/** Whether a resource that both structures have is an operator in only one, or of other groups. */
function operatorsDiffer(a: Structure, b: Structure): boolean {
  const differsIn = (one: Structure, other: Structure) =>
    [...one.operators].some(
      ([resource, operator]) =>
        other.byId.get(resource.unit.id) === resource.unit && !isSameData(operator, other.operators.get(resource)),
    );
  return differsIn(a, b) || differsIn(b, a);
}

function unitOfKey(key: unknown): Unit | undefined {
  if (typeof key !== "object" || key === null) return undefined;
  if ("rank" in key) return (key as Resource).unit;
  return "waves" in key ? (key as Unit) : undefined;
}

function fatesIn(copies: ReadonlyMap<Unit, Unit>, isChanged: (unit: Unit) => boolean): (key: unknown) => Fate {
  const fates = new Map<Unit, Fate>();
  for (const [translation, unit] of copies) {
    // A translation that was amended shares its resources with the one that it was made from.
    const owner = translation.waves.find(({ resources }) => resources.length > 0)?.resources[0]?.unit ?? translation;
    fates.set(owner, "kept").set(unit, isChanged(unit) ? "changed" : "kept");
  }
  return (key) => {
    const unit = unitOfKey(key);
    return unit ? (fates.get(unit) ?? "gone") : "changed";
  };
}

/** The structures of a series of estates with the same settings. */
class Series {
  readonly #translations: Translations;
  readonly #links = new ChildLinks();
  /** The latest structure's units, by the translation that each is a copy of. */
  #copies: ReadonlyMap<Unit, Unit> = new Map();
  #structure: Structure | undefined;

  constructor(public estate: Estate) {
    this.#translations = new Translations(estate);
  }

  next(estate: Estate): NextStructure {
    const kept = hasSameStructure(this.estate, estate) ? this.#structure : undefined;
    this.estate = estate;
    this.#translations.follow(estate);
    const next = kept ? { structure: kept } : this.#build(estate, this.#structure);
    this.#structure = next.structure;
    return next;
  }

  #build(estate: Estate, earlier: Structure | undefined): NextStructure {
    const translations = translate(estate, this.#translations);
    this.#translations.settle();
    const copies = (this.#copies = linkedCopies(this.#preferringEarlier(translations), estate, this.#copies));
    const units = [...copies.values()];
    this.#links.pointAt(units);
    const solved = solveUnits(units, estate);
    if (!earlier) return { structure: structureOf(solved, translations, this.#links) };

    const relinked = relinkedBetween(earlier.units, units);
    const structure = structureOf(withKeptNeeds(solved, earlier, relinked), translations, this.#links);
    // Cells read `operators` unrecorded, since nearly all do and it seldom changes for a resource that stays.
    const changed = new Set(operatorsDiffer(earlier, structure) ? units : [...relinked].map(({ unit }) => unit));
    return { structure, fateOf: fatesIn(copies, (unit) => changed.has(unit)) };
  }

  #preferringEarlier(translations: ReadonlyMap<string, Unit>): Unit[] {
    const earlier = new Map([...this.#copies.keys()].map((unit) => [unit.id, unit]));
    const units = [...translations.values()];
    const unitKinds = new Set(units.map(({ ref }) => kindKey(ref)));
    return units.map((unit) => {
      const before = earlier.get(unit.id);
      return before && isSameTranslation(before, unit, unitKinds) ? before : unit;
    });
  }
}

/** Gives each estate of a series its structure, which shares with the one before every unit and need that it can. */
export class StructureBuilder {
  #series: Series | undefined;

  next(estate: Estate): NextStructure {
    const series = this.#series && hasSameSettings(this.#series.estate, estate) ? this.#series : new Series(estate);
    // A build that throws leaves the series half changed.
    this.#series = undefined;
    const next = series.next(estate);
    this.#series = series;
    return next;
  }
}
