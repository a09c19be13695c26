import { addTo } from "@/lib/base/collections";
import type { KubeObject } from "@/lib/model/kube";
import { kindKey, refKey, refOf, type KindKey, type Ref } from "@/lib/model/ref";
import type { LiveDefinition } from "../options";
import type { PlacedManifest } from "./placed-manifest";

/** What stays the same while a controller works on the object. */
function definitionOf({ apiVersion, kind, metadata, spec }: KubeObject): KubeObject {
  const { name, namespace, labels, ownerReferences } = metadata;
  const kept = Object.entries(metadata.annotations ?? {}).filter(
    ([key]) => !/last-applied|refresh$|requestedAt$|^notified/.test(key),
  );
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations: Object.fromEntries(kept), ownerReferences },
    spec,
  };
}

/** The units and sources that the clusters hold. */
export class LiveDefinitions {
  readonly units: PlacedManifest[] = [];
  readonly #byKey = new Map<string, { whole: KubeObject; placed: PlacedManifest }>();
  readonly #byKind = new Map<KindKey, PlacedManifest[]>();

  constructor(definitions: readonly LiveDefinition[], isUnit: (object: KubeObject) => boolean) {
    const entries = definitions.map(({ object, cluster }) => ({
      object,
      key: refKey(refOf(object, cluster)),
      cluster,
    }));
    for (const { object, cluster, key } of entries.sort((a, b) => (a.key < b.key ? -1 : 1))) {
      const placed = { ref: refOf(object, cluster), manifest: { object: definitionOf(object) } };
      addTo(this.#byKind, kindKey(placed.ref), placed);
      this.#byKey.set(key, { whole: object, placed });
      if (isUnit(object)) this.units.push(placed);
    }
  }

  find(ref: Ref): { whole: KubeObject; placed: PlacedManifest } | undefined {
    return this.#byKey.get(refKey(ref));
  }

  ofKind(kind: KindKey): readonly PlacedManifest[] {
    return this.#byKind.get(kind) ?? [];
  }
}
