import type { Estate } from "@/lib/model/estate";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { Live } from "@/lib/model/live";
import { say } from "@/lib/model/message";
import { kindKey, makeRef, refKey, refOf, unitId } from "@/lib/model/ref";
import type { Rendering } from "@/lib/model/rendering";
import type { TranslationCache, TranslationLookups } from "@/lib/model/controller";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import { scopesOf } from "@/lib/kube/scopes";
import { waveOf } from "./annotations";
import { applicationSetUnit, syncsStartedBy } from "./application-set-unit";
import { applicationUnit } from "./application-unit";
import type { Definition, Surroundings } from "./definition";
import { flagWavesOnTemplates } from "./sibling-waves";

const UNIT_KINDS: readonly string[] = [KIND.application, KIND.applicationSet];

function definitionsOf(estate: Estate, live: Live): Definition[] {
  const definitions = new Map<string, Definition>();
  for (const rendered of estate.rendering?.units ?? []) {
    const { ref } = rendered;
    if (UNIT_KINDS.includes(kindKey(ref)))
      definitions.set(refKey(ref), { ref, object: rendered.definition.object, rendered, live: live.get(ref) });
  }
  for (const cluster of estate.clusters.keys())
    for (const object of UNIT_KINDS.flatMap((kind) => live.cluster(cluster).list(kind))) {
      const ref = refOf(object, cluster);
      if (!definitions.has(refKey(ref))) definitions.set(refKey(ref), { ref, object, live: object });
    }
  return [...definitions.values()];
}

/** Applications that carry waves are meant to be applied by a parent, which is often made by hand, outside Git. */
function assumedParent(orphans: Definition[], rendering: Rendering): Definition {
  const namespace = orphans[0]?.ref.namespace;
  const name = rendering.name.split("/").findLast((part) => /\w/.test(part)) ?? "root";
  const ref = makeRef("argoproj.io", "Application", namespace, `(${name})`);
  const spec = { destination: { namespace }, syncPolicy: { automated: {} } };
  const object = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name: ref.name, namespace },
    spec,
  };
  const manifests = orphans.flatMap(({ rendered }) => rendered?.definition ?? []);
  return { ref, object, assumed: true, rendered: { ref, definition: { object }, manifests, unread: [], failures: [] } };
}

function withUnappliedWaveFlagged(unit: Unit): Unit {
  if (waveOf(unit.definition) === 0) return unit;
  const setting = {
    subject: unit.ref,
    source: unit.source,
    reason: "wave-without-parent",
    message: say`The wave on ${unit.ref} does nothing, because no other Application applies it.`,
    advice: say`Let an app of apps apply it. Waves order only the resources of one Application.`,
  };
  return { ...unit, inertSettings: [...unit.inertSettings, setting] };
}

/** Something tracks it, perhaps a parent that this viewer may not read. */
function hasOwner({ metadata: { annotations, labels, ownerReferences } }: KubeObject): boolean {
  const marks = Object.keys({ ...annotations, ...labels });
  return Boolean(ownerReferences?.length) || marks.some((key) => /\/(tracking-id|instance)$|\.fluxcd\.io\//.test(key));
}

export function argoUnits(estate: Estate, cache?: TranslationCache): Unit[] {
  const live = new Live(estate.clusters, estate.now);
  const definitions = definitionsOf(estate, live);
  if (definitions.length === 0) return [];
  const surroundings: Surroundings = {
    settings: estate.argocd,
    clusters: [...estate.config.clusters, ...(estate.rendering?.clusters ?? [])],
    live,
    hasTenants: estate.config.hasTenants,
    isClusterScoped: scopesOf(estate),
  };
  const isSet = ({ ref }: Definition) => kindKey(ref) === KIND.applicationSet;
  const sets = definitions.filter(isSet).map((definition) => applicationSetUnit(definition, surroundings));
  const rolled = new Map(sets.flatMap(syncsStartedBy));
  const applications = definitions.filter((definition) => !isSet(definition));
  const translate = (definition: Definition): Unit => {
    const isStartedBySet = rolled.get(refKey(definition.ref));
    const afresh = (lookups: TranslationLookups) =>
      applicationUnit(definition, { ...surroundings, ...lookups }, isStartedBySet);
    const inputs = { object: definition.live, data: [definition.rendered, surroundings.clusters, isStartedBySet] };
    return cache?.unit(unitId(definition.ref), inputs, surroundings, afresh) ?? afresh(surroundings);
  };
  const units = [...sets, ...applications.map(translate)];

  const parents = new Map<string, Unit>();
  for (const unit of units)
    for (const { kind, ref } of resourcesOf(unit)) if (UNIT_KINDS.includes(kind)) parents.set(refKey(ref), unit);
  flagWavesOnTemplates(units, parents);
  const orphans = definitions.filter(({ ref, rendered }) => !parents.has(refKey(ref)) && !rendered?.parent);
  const hasWaves = (some: Definition[]) => new Set(some.map(({ object }) => waveOf(object))).size > 1;
  const onlyInGit = orphans.filter((definition) => !definition.live);
  if (estate.rendering && hasWaves(onlyInGit))
    return [applicationUnit(assumedParent(onlyInGit, estate.rendering), surroundings), ...units];
  const running = orphans.filter(({ live: object }) => object && !hasOwner(object));
  const flagged = new Set(hasWaves(running) ? running.map(({ ref }) => unitId(ref)) : []);
  return units.map((unit) => (flagged.has(unit.id) ? withUnappliedWaveFlagged(unit) : unit));
}
