import { eachDifference } from "@/lib/base/map-difference";
import { isSameData } from "@/lib/base/same-data";
import type { TranslationCache, TranslationInputs, TranslationLookups } from "@/lib/model/controller";
import type { Estate } from "@/lib/model/estate";
import { Live, type ReadLog } from "@/lib/model/live";
import type { KindKey } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { hasSameShape, TRANSIENT_KINDS } from "./structure-change";

interface Translation {
  unit: Unit;
  inputs: TranslationInputs;
  /** Where it looked up live objects. Absent if it listed any, or read anything else: it is then never reused. */
  places: readonly string[] | undefined;
  scopes: readonly (readonly [KindKey, boolean])[];
}

/** A kind in a namespace, or one cluster-scoped object: few for each unit, and seldom shared among many. */
const placeOf = (cluster: string, kind: KindKey, namespace: string, name: string) =>
  `${cluster} ${kind} ${namespace || `/${name}`}`;

/** The units that controllers translated for the last structure, with what each translation looked up. */
export class Translations implements TranslationCache {
  #estate: Estate;
  #last = new Map<string, Translation>();
  #next = new Map<string, Translation>();
  /** The kinds that some translation has looked up. */
  readonly #kinds = new Set<KindKey>();
  /** The places where an object has changed its shape since the last structure. */
  readonly #reshaped = new Set<string>();

  constructor(estate: Estate) {
    this.#estate = estate;
  }

  /** Must be told of every estate in the series, so that changes are compared a few at a time. */
  follow(estate: Estate): void {
    for (const [id, cluster] of estate.clusters) {
      const earlier = this.#estate.clusters.get(id);
      const kinds =
        earlier?.structure === cluster.structure
          ? TRANSIENT_KINDS.filter((kind) => this.#kinds.has(kind))
          : this.#kinds;
      for (const kind of kinds)
        eachDifference(
          earlier?.kinds.get(kind)?.namespaces,
          cluster.kinds.get(kind)?.namespaces,
          (namespace, oldBucket, newBucket) =>
            eachDifference(oldBucket, newBucket, (name, before, after) => {
              if (!hasSameShape(before, after)) this.#reshaped.add(placeOf(id, kind, namespace, name));
            }),
        );
    }
    this.#estate = estate;
  }

  unit(...[id, inputs, lookups, translate]: Parameters<TranslationCache["unit"]>): Unit {
    const last = this.#last.get(id);
    const translation =
      last && this.#stillHolds(last, inputs, lookups) ? { ...last, inputs } : this.#record(inputs, lookups, translate);
    this.#next.set(id, translation);
    return translation.unit;
  }

  /** Ends the translating for one structure, and forgets the units that it did not ask for. */
  settle(): void {
    [this.#last, this.#next] = [this.#next, new Map()];
    this.#reshaped.clear();
  }

  #stillHolds({ inputs, places, scopes }: Translation, now: TranslationInputs, lookups: TranslationLookups): boolean {
    return (
      places?.some((place) => this.#reshaped.has(place)) === false &&
      scopes.every(([kind, isClusterScoped]) => lookups.isClusterScoped(kind) === isClusterScoped) &&
      hasSameShape(inputs.object, now.object) &&
      isSameData(inputs.data, now.data)
    );
  }

  #record(
    inputs: TranslationInputs,
    lookups: TranslationLookups,
    translate: (lookups: TranslationLookups) => Unit,
  ): Translation {
    const places = new Set<string>();
    const scopes = new Map<KindKey, boolean>();
    let isReusable = true;
    const readsMore = () => void (isReusable = false);
    const log: ReadLog = {
      objects: (cluster, kind, namespace, name) => {
        if (namespace === undefined || name === undefined) return readsMore();
        this.#kinds.add(kind);
        places.add(placeOf(cluster, kind, namespace, name));
      },
      coverage: readsMore,
      deadline: readsMore,
    };
    const unit = translate({
      live: new Live(this.#estate.clusters, this.#estate.now, log),
      isClusterScoped(kind) {
        const isClusterScoped = lookups.isClusterScoped(kind);
        scopes.set(kind, isClusterScoped);
        return isClusterScoped;
      },
    });
    return { unit, inputs, places: isReusable ? [...places] : undefined, scopes: [...scopes] };
  }
}
