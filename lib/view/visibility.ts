import { KIND } from "@/lib/model/kinds";
import { clusterOf, kindKey, refKey, unitId, type Ref, type Source } from "@/lib/model/ref";
import type { Report, UnitPlan, UnitSummary } from "@/lib/model/report";
import { matchesPattern } from "@/lib/model/selector";
import type { Grant } from "./scope";

const matchesAny = (patterns: readonly string[], text: string | undefined) =>
  text !== undefined && patterns.some((pattern) => matchesPattern(pattern, text));

export function isGranted(unit: Pick<UnitSummary, "ref" | "project" | "namespace">, grants: readonly Grant[]): boolean {
  return grants.some(
    ({ projects, namespaces }) =>
      (!projects || matchesAny(projects, unit.project)) &&
      (!namespaces || matchesAny(namespaces, unit.ref.namespace) || matchesAny(namespaces, unit.namespace)),
  );
}

/** How the units of a Report stand to one viewer. */
export interface Sight {
  granted: readonly UnitSummary[];
  /** The generators of units that span tenants, and have made some of the viewer's. */
  parts: readonly UnitSummary[];
  /** The ids of the hidden units that serve or hold up the viewer's, or lie in them. */
  neighbours: ReadonlySet<string>;
}

const isGenerator = ({ ref }: UnitSummary) => kindKey(ref) === KIND.applicationSet;

export function sightOf(report: Report, grants: readonly Grant[]): Sight {
  const all = report.units();
  const matching = new Set(all.filter((unit) => isGranted(unit, grants)).map(({ id }) => id));
  const spanning = new Set(all.flatMap(({ id, parent }) => (matching.has(id) ? [] : parent)));
  const granted = all.filter((unit) => matching.has(unit.id) && !(isGenerator(unit) && spanning.has(unit.id)));
  const own = new Set(granted.map(({ id }) => id));
  const parents = new Set(granted.map(({ parent }) => parent));
  const parts = all.filter((unit) => isGenerator(unit) && parents.has(unit.id) && !own.has(unit.id));
  const isOwn = (unit: Ref | undefined) => unit !== undefined && own.has(unitId(unit));
  const tied = [
    ...granted.flatMap(({ needs }) => needs.map(({ unit }) => unit)),
    ...all.flatMap(({ id, parent = "" }) => (own.has(parent) ? id : [])),
    ...report.findings.flatMap(({ unit, causeUnit }) => (causeUnit && isOwn(unit) ? unitId(causeUnit) : [])),
  ];
  return { granted, parts, neighbours: new Set(tied.filter((id) => !own.has(id))) };
}

const placeOf = (ref: Ref) => `${clusterOf(ref)}/${ref.namespace ?? ""}`;

/** What one side holds: the viewer's units, or all the others. */
class Holdings {
  readonly refs = new Set<string>();
  readonly places = new Set<string>();
  readonly namesInPlace = new Set<string>();

  add(ref: Ref): void {
    this.refs.add(refKey(ref));
    this.places.add(placeOf(ref));
    this.namesInPlace.add(`${placeOf(ref)}/${ref.name}`);
  }
}

/** A name such as "webhook" is also an ordinary word, and says nothing about a tenant. */
export const isDistinctive = (name: string) => /[a-z]/i.test(name) && /[-.\d]/.test(name);

function wordsOf({ ref, waves }: UnitPlan): string[] {
  const held = waves.flatMap((wave) => wave.resources);
  const names = held.flatMap(({ name }) => (isDistinctive(name) ? name : []));
  return [ref.name, ...names, ...[ref, ...held].flatMap(({ namespace }) => namespace ?? [])];
}

/** Says which units, objects and names a limited viewer may be told of. */
export class Visibility {
  readonly #units: ReadonlySet<string>;
  readonly #parts: ReadonlySet<string>;
  readonly #allUnits = new Set<string>();
  readonly #othersFiles = new Set<string>();
  readonly #own = new Holdings();
  readonly #others = new Holdings();
  readonly #ownWords = new Set<string>();
  readonly #othersWords = new Set<string>();
  readonly #neighboursWords = new Set<string>();

  constructor({ granted, parts, neighbours }: Sight, plan: readonly UnitPlan[]) {
    const units = new Set(granted.map(({ id }) => id));
    this.#units = units;
    this.#parts = new Set(parts.map(({ id }) => id));
    for (const { parent, source } of granted)
      if (source && parent && !units.has(parent)) this.#othersFiles.add(source.file);
    for (const { ref } of parts) this.#ownWords.add(ref.name);
    for (const { namespace } of granted) this.#ownWords.add(namespace ?? "");
    for (const { ref } of plan) this.#allUnits.add(unitId(ref));
    for (const unit of plan) {
      const isOwn = units.has(unitId(unit.ref));
      const held = unit.waves.flatMap((wave) => wave.resources).filter((ref) => !this.#allUnits.has(unitId(ref)));
      for (const ref of held) (isOwn ? this.#own : this.#others).add(ref);
      if (isOwn)
        for (const { name, namespace = "" } of [unit.ref, ...held, ...(unit.leftOut ?? [])])
          this.#ownWords.add(name).add(namespace);
      else for (const word of wordsOf(unit)) this.#othersWords.add(word);
      if (neighbours.has(unitId(unit.ref))) for (const word of wordsOf(unit)) this.#neighboursWords.add(word);
    }
  }

  /** The viewer sees its name, and those of the units in it that are theirs. */
  part(id: string | undefined): boolean {
    return id !== undefined && this.#parts.has(id);
  }

  unit(id: string | undefined): boolean {
    return id !== undefined && this.#units.has(id);
  }

  ref(ref: Ref | undefined): boolean {
    if (!ref) return false;
    if (this.#allUnits.has(unitId(ref))) return this.#units.has(unitId(ref));
    if (this.#own.refs.has(refKey(ref))) return true;
    // A namespace's name is no news to those who have objects in it.
    if (kindKey(ref) === KIND.namespace) return this.#own.places.has(placeOf({ ...ref, namespace: ref.name }));
    return !this.isOthers(ref) && this.#isMadeForOwn(ref);
  }

  /** The file that defines a unit belongs to its parent. */
  source(source: Source | undefined): Source | undefined {
    return source && this.#othersFiles.has(source.file) ? undefined : source;
  }

  /** A hidden unit holds it, even if one of the viewer's does too. */
  isOthers(ref: Ref): boolean {
    return this.#others.refs.has(refKey(ref));
  }

  isOwnWord(word: string): boolean {
    return this.#ownWords.has(word);
  }

  /** A name or namespace of another tenant. */
  isOthersWord(word: string): boolean {
    return this.#othersWords.has(word);
  }

  /** A name or namespace of a hidden unit that one of the viewer's is tied to. */
  isNeighboursWord(word: string): boolean {
    return this.#neighboursWords.has(word);
  }

  /** No unit holds a Pod. It belongs to the only tenant in its namespace, else to the workload that it is named after. */
  #isMadeForOwn(ref: Ref): boolean {
    const place = placeOf(ref);
    if (!ref.namespace || !this.#own.places.has(place)) return false;
    if (!this.#others.places.has(place)) return true;
    for (let end = ref.name.length; end > 0; end = ref.name.lastIndexOf("-", end - 1)) {
      const maker = `${place}/${ref.name.slice(0, end)}`;
      if (this.#others.namesInPlace.has(maker)) return false;
      if (this.#own.namesInPlace.has(maker)) return true;
    }
    return false;
  }
}
