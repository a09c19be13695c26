/** The renderer needs units and their sources whole. Their specs are kept beside the state, where no view reaches. */
import { isDeepStrictEqual } from "node:util";
import type { ClusterState, LiveObject } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { isFields, valueAt, type KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import type { LiveDefinition } from "@/server/render/options";
import { accessStateOf } from "@/server/render/tenancy/flux-status";
import { APP_PROJECT, FLUX_SOURCE_KINDS } from "./base-kinds";

const RENDERED_KINDS: readonly KindKey[] = [
  KIND.application,
  KIND.applicationSet,
  KIND.kustomization,
  KIND.helmRelease,
  "fluxcd.controlplane.io/FluxInstance",
  "fluxcd.controlplane.io/ResourceSet",
  "source.extensions.fluxcd.io/ArtifactGenerator",
];
const DEFINITION_KINDS = [...RENDERED_KINDS, APP_PROJECT, ...FLUX_SOURCE_KINDS];
const REVISIONS = [
  ["sync", "revision"],
  ["sync", "revisions"],
  ["operationState", "phase"],
  ["operationState", "syncResult", "revision"],
  ["operationState", "syncResult", "revisions"],
  ["operationState", "operation", "sync", "revision"],
  ["operationState", "operation", "sync", "revisions"],
  ["artifact", "revision"],
  ["lastAppliedRevision"],
  ["lastAttemptedRevision"],
];

/** By trimmed spec, which a copy of the object with another status shares. */
const wholeSpecs = new WeakMap<object, { spec: unknown; signature: string }>();

export function keepWholeSpec(kind: KindKey, trimmed: LiveObject, whole: KubeObject): void {
  if (!DEFINITION_KINDS.includes(kind) || !isFields(trimmed.spec)) return;
  const { namespace, name, labels, annotations } = trimmed.metadata;
  const { spec, status } = whole;
  const revisions = REVISIONS.map((path) => valueAt(status, ...path));
  const access = kind.includes("toolkit.fluxcd.io/") && accessStateOf(whole);
  const signature = JSON.stringify([kind, namespace, name, labels, annotations, spec, revisions, access]);
  wholeSpecs.set(trimmed.spec, { spec, signature });
}

function wholeOf({ spec }: LiveObject) {
  return isFields(spec) ? wholeSpecs.get(spec) : undefined;
}

/** Whether trimming took something from a unit's spec, so that it alone would render to something else. */
export function lostPartOfSpec(kind: KindKey, object: LiveObject): boolean {
  return RENDERED_KINDS.includes(kind) && !isDeepStrictEqual(wholeOf(object)?.spec, object.spec);
}

/** Makes a reader that gives the same list until a spec, or the revision that a unit syncs, changes. */
export function createDefinitionReader() {
  let latest: { signatures: string[]; definitions: LiveDefinition[] } = {
    signatures: [],
    definitions: [],
  };

  return (clusters: ReadonlyMap<string, ClusterState>): readonly LiveDefinition[] => {
    const found = [...clusters.values()].flatMap(({ id, kinds }) =>
      DEFINITION_KINDS.flatMap((kind) => [...(kinds.get(kind)?.namespaces.values() ?? [])])
        .flatMap((bucket) => [...bucket.values()])
        .flatMap((object) => {
          const whole = wholeOf(object);
          return whole ? [{ cluster: id, object, whole }] : [];
        }),
    );
    const signatures = found.flatMap(({ cluster, whole }) => [cluster, whole.signature]);
    const known = latest.signatures;
    if (signatures.length !== known.length || signatures.some((signature, at) => signature !== known[at])) {
      const definitions = found.map(({ cluster, object, whole }) => ({
        cluster,
        object: { ...object, spec: whole.spec },
      }));
      latest = { signatures, definitions };
    }
    return latest.definitions;
  };
}
