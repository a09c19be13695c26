import type { Clusters } from "@/lib/model/live";
import type { KindKey } from "@/lib/model/ref";
import { each, including, type Dependents } from "./dependents";

/** Those who listed everything at one level, and those who read something below it. */
class Level<Reader, Below> {
  listers: Dependents<Reader>;
  /** Of a kind: those who asked how much of it is known. */
  ofCoverage: Dependents<Reader>;
  readonly below = new Map<string, Below>();
}

type OfNamespace<Reader> = Level<Reader, Dependents<Reader>>;
type OfKind<Reader> = Level<Reader, OfNamespace<Reader>>;

function levelIn<Reader, Below>(levels: Map<string, Level<Reader, Below>>, key: string): Level<Reader, Below> {
  let level = levels.get(key);
  if (!level) levels.set(key, (level = new Level()));
  return level;
}

/** Visits each key whose value is not the same object in both. */
function eachDifference<Value>(
  before: ReadonlyMap<string, Value> | undefined,
  after: ReadonlyMap<string, Value> | undefined,
  visit: (key: string, before: Value | undefined, after: Value | undefined) => void,
): void {
  if (before === after) return;
  let kept = 0;
  after?.forEach((value, key) => {
    const earlier = before?.get(key);
    if (earlier !== undefined) kept++;
    if (earlier !== value) visit(key, earlier, value);
  });
  if (!before || kept === before.size) return;
  for (const [key, earlier] of before) if (!after?.has(key)) visit(key, earlier, undefined);
}

/** Who has read which live objects, so that a change finds its readers without a look at any other. */
export class ObjectReaders<Reader extends object> {
  readonly #clusters = new Map<string, Level<Reader, OfKind<Reader>>>();

  add(reader: Reader, cluster: string, kind: KindKey, namespace?: string, name?: string): void {
    const ofKind = levelIn(levelIn(this.#clusters, cluster).below, kind);
    if (namespace === undefined) {
      ofKind.listers = including(ofKind.listers, reader);
      return;
    }
    const ofNamespace = levelIn(ofKind.below, namespace);
    if (name === undefined) ofNamespace.listers = including(ofNamespace.listers, reader);
    else ofNamespace.below.set(name, including(ofNamespace.below.get(name), reader));
  }

  addOfCoverage(reader: Reader, cluster: string, kind: KindKey): void {
    const ofKind = levelIn(levelIn(this.#clusters, cluster).below, kind);
    ofKind.ofCoverage = including(ofKind.ofCoverage, reader);
  }

  /** Visits the readers of whatever differs between two states. They must be added again when they next read. */
  takeChanged(before: Clusters, after: Clusters, visit: (reader: Reader) => void): void {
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
