/** The renderer needs units and their sources whole. Their specs are kept beside the state, where no view reaches. */
import { isDeepStrictEqual } from "node:util";
import type { ClusterState, LiveObject } from "@/lib/model/cluster";
import { objectsIn } from "@/lib/model/kind-table";
import { KIND } from "@/lib/model/kinds";
import { isFields, valueAt, type KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import { isSameList } from "@/lib/base/same-data";
import type { LiveDefinition } from "../render/options";
import { CONTROLLERS } from "../render/renderers/controllers";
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

interface Whole {
  spec: unknown;
  signature: string;
}

/** By trimmed spec, which a copy of the object with another status shares. */
const wholeSpecs = new WeakMap<object, Whole>();

export function keepWholeSpec(kind: KindKey, trimmed: LiveObject, whole: KubeObject): void {
  if (!DEFINITION_KINDS.includes(kind) || !isFields(trimmed.spec)) return;
  const { namespace, name, labels, annotations } = trimmed.metadata;
  const { spec, status } = whole;
  const revisions = REVISIONS.map((path) => valueAt(status, ...path));
  const access = CONTROLLERS.map((controller) => controller.accessStateOf?.(whole));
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

function eachDefinition(
  clusters: ReadonlyMap<string, ClusterState>,
  visit: (cluster: string, object: LiveObject, whole: Whole) => void,
): void {
  for (const { id, kinds } of clusters.values())
    for (const kind of DEFINITION_KINDS)
      for (const object of objectsIn(kinds.get(kind))) {
        const whole = wholeOf(object);
        if (whole) visit(id, object, whole);
      }
}

/** Makes a reader that gives the same list until a spec, or the revision that a unit syncs, changes. */
export function createDefinitionReader() {
  let known: string[] = [];
  let definitions: LiveDefinition[] = [];

  return (clusters: ReadonlyMap<string, ClusterState>): readonly LiveDefinition[] => {
    const signatures: string[] = [];
    eachDefinition(clusters, (cluster, _, { signature }) => signatures.push(cluster, signature));
    if (!isSameList(signatures, known)) {
      const next: LiveDefinition[] = (definitions = []);
      eachDefinition(clusters, (cluster, object, { spec }) => next.push({ cluster, object: { ...object, spec } }));
    }
    // Also when they are equal: the same string is compared at once, and an equal one letter by letter.
    known = signatures;
    return definitions;
  };
}
