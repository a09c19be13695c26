import { KIND } from "@/lib/model/kinds";
import { clusterOf, kindKey, refKey, unitId, type Ref, type Source } from "@/lib/model/ref";
import type { UnitPlan, UnitSummary } from "@/lib/model/report";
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

const placeOf = (ref: Ref) => `${clusterOf(ref)}/${ref.namespace ?? ""}`;

/** What one side holds: the viewer's units, or all the others. */
class Holdings {
  readonly refs = new Set<string>();
  readonly places = new Set<string>();
  readonly namesInPlace = new Set<string>();
  readonly words = new Set<string>();

  add(ref: Ref): void {
    this.refs.add(refKey(ref));
    this.places.add(placeOf(ref));
    this.namesInPlace.add(`${placeOf(ref)}/${ref.name}`);
    if (ref.namespace) this.words.add(ref.namespace);
  }
}

/** Says which units, objects and names a limited viewer may be told of. */
export class Visibility {
  readonly #units: ReadonlySet<string>;
  readonly #allUnits = new Set<string>();
  readonly #othersFiles = new Set<string>();
  readonly #own = new Holdings();
  readonly #others = new Holdings();

  constructor(granted: readonly UnitSummary[], plan: readonly UnitPlan[]) {
    const units = new Set(granted.map(({ id }) => id));
    this.#units = units;
    for (const { parent, source } of granted)
      if (source && parent && !units.has(parent)) this.#othersFiles.add(source.file);
    for (const { ref } of plan) this.#allUnits.add(unitId(ref));
    for (const { ref, waves } of plan) {
      const isOwn = units.has(unitId(ref));
      const side = isOwn ? this.#own : this.#others;
      side.words.add(ref.name).add(ref.namespace ?? "");
      for (const resource of waves.flatMap((wave) => wave.resources)) {
        if (this.#allUnits.has(unitId(resource))) continue;
        side.add(resource);
        // A name such as "webhook" is also an ordinary word, and says nothing about a tenant.
        if (isOwn || /[-.\d]/.test(resource.name)) side.words.add(resource.name);
      }
    }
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

  /** A name or namespace that only other tenants use. */
  isHiddenWord(word: string): boolean {
    return this.#others.words.has(word) && !this.#own.words.has(word);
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
