import type { Clusters } from "@/lib/model/live";
import type { KindKey } from "@/lib/model/ref";
import { eachDifference } from "@/lib/base/map-difference";
import { each, including, without, type Dependents } from "./dependents";

/** Those who listed everything at one level, and those who read something below it. */
class Level<Dependent, Below> {
  listers: Dependents<Dependent>;
  /** Of a kind: those who asked how much of it is known. */
  ofCoverage: Dependents<Dependent>;
  readonly below = new Map<string, Below>();
}

type OfNamespace<Dependent> = Level<Dependent, Dependents<Dependent>>;
type OfKind<Dependent> = Level<Dependent, OfNamespace<Dependent>>;

function levelIn<Dependent, Below>(levels: Map<string, Level<Dependent, Below>>, key: string): Level<Dependent, Below> {
  let level = levels.get(key);
  if (!level) levels.set(key, (level = new Level()));
  return level;
}

/** Who has read which live objects, so that a change finds its dependents without a look at any other. */
export class ObjectDependents<Dependent extends object> {
  readonly #clusters = new Map<string, Level<Dependent, OfKind<Dependent>>>();

  add(dependent: Dependent, cluster: string, kind: KindKey, namespace?: string, name?: string): void {
    const ofKind = levelIn(levelIn(this.#clusters, cluster).below, kind);
    if (namespace === undefined) {
      ofKind.listers = including(ofKind.listers, dependent);
      return;
    }
    const ofNamespace = levelIn(ofKind.below, namespace);
    if (name === undefined) ofNamespace.listers = including(ofNamespace.listers, dependent);
    else ofNamespace.below.set(name, including(ofNamespace.below.get(name), dependent));
  }

  addOfCoverage(dependent: Dependent, cluster: string, kind: KindKey): void {
    const ofKind = levelIn(levelIn(this.#clusters, cluster).below, kind);
    ofKind.ofCoverage = including(ofKind.ofCoverage, dependent);
  }

  forget(isGone: (dependent: Dependent) => boolean): void {
    for (const { below: kinds } of this.#clusters.values())
      for (const ofKind of kinds.values()) {
        ofKind.listers = without(ofKind.listers, isGone);
        ofKind.ofCoverage = without(ofKind.ofCoverage, isGone);
        for (const [namespace, ofNamespace] of ofKind.below) {
          ofNamespace.listers = without(ofNamespace.listers, isGone);
          for (const [name, dependents] of ofNamespace.below)
            if (!without(dependents, isGone)) ofNamespace.below.delete(name);
          if (!ofNamespace.listers && ofNamespace.below.size === 0) ofKind.below.delete(namespace);
        }
      }
  }

  /** Visits the dependents of whatever differs between two states. They must be added again when they next read. */
  takeChanged(before: Clusters, after: Clusters, visit: (dependent: Dependent) => void): void {
    for (const [id, { below: kinds }] of this.#clusters)
      eachDifference(before.get(id)?.kinds, after.get(id)?.kinds, (kind, oldTable, newTable) => {
        const ofKind = kinds.get(kind);
        if (!ofKind) return;
        if (oldTable?.coverage !== newTable?.coverage) {
          each(ofKind.ofCoverage, visit);
          ofKind.ofCoverage = undefined;
        }
        if (oldTable?.namespaces === newTable?.namespaces) return;
        each(ofKind.listers, visit);
        ofKind.listers = undefined;
        eachDifference(oldTable?.namespaces, newTable?.namespaces, (namespace, oldBucket, newBucket) => {
          const ofNamespace = ofKind.below.get(namespace);
          if (!ofNamespace) return;
          each(ofNamespace.listers, visit);
          ofNamespace.listers = undefined;
          eachDifference(oldBucket, newBucket, (name) => {
            each(ofNamespace.below.get(name), visit);
            ofNamespace.below.delete(name);
          });
        });
      });
  }
}
