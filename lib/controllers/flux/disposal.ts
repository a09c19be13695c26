import { KIND } from "@/lib/model/kinds";
import { flagAt, textAt, type KubeObject } from "@/lib/model/kube";
import type { Departure, Disposal, Lifecycle, UnitFinalizer } from "@/lib/model/lifecycle";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { RECONCILER } from "./kinds";
import { releaseNameOf } from "./release";

export const isRelease = ({ ref }: Unit) => ref.kind === "HelmRelease";

/** The prefix of the marks that a Kustomization or a ResourceSet reads on its objects. */
export const markPrefixOf = ({ ref }: Unit) =>
  ref.kind === "ResourceSet" ? "fluxcd.controlplane.io" : "kustomize.toolkit.fluxcd.io";

/** A mark may be a label or an annotation, in any case. */
export function hasMark(object: KubeObject | undefined, unit: Unit, name: string, value: string): boolean {
  const key = `${markPrefixOf(unit)}/${name}`;
  const { labels, annotations } = object?.metadata ?? {};
  return [labels?.[key], annotations?.[key]].some((mark) => mark?.toLowerCase() === value.toLowerCase());
}

/** Helm installs a chart's `crds/` folder outside the release. */
export const isOutsideRelease = ({ kind, wave, inferred }: Resource) =>
  kind === KIND.crd && !inferred && wave.phase === "Definitions";

const SPARING_MARKS = [
  ["prune", "disabled"],
  ["reconcile", "disabled"],
  ["ssa", "Ignore"],
] as const;

function sparedByApplier({ unit, object }: Resource, running: KubeObject | undefined): string | undefined {
  const mark = SPARING_MARKS.find(([name, value]) => hasMark(running ?? object, unit, name, value));
  if (mark) return `${markPrefixOf(unit)}/${mark.join(": ")}`;
  const owner = (field: string) => running?.metadata.labels?.[`${markPrefixOf(unit)}/${field}`];
  const isOthers = owner("name") && (owner("name") !== unit.ref.name || owner("namespace") !== unit.ref.namespace);
  return isOthers ? "its labels name another Kustomization" : undefined;
}

function sparedByHelm(resource: Resource, running: KubeObject | undefined): string | undefined {
  if (resource.implicit) return "the Namespace is no part of the release";
  if (resource.hook) return "it is a hook";
  if (isOutsideRelease(resource)) return "Helm never deletes what is in a chart's crds folder";
  const policy = (running ?? resource.object)?.metadata.annotations?.["helm.sh/resource-policy"];
  return policy?.trim().toLowerCase() === "keep" ? "helm.sh/resource-policy: keep" : undefined;
}

const prunes = ({ ref, definition }: Unit) =>
  ref.kind !== "Kustomization" || flagAt(definition, "spec", "prune") === true;

/** Why a unit deletes none of the departing resources. `definition` is the live one, where that is known. */
function allKeptBecause({ unit, next, cause }: Departure, definition: KubeObject): string | undefined {
  if (next && cause === "prune") {
    if (unit.cluster !== next.cluster) return "the unit now applies to another cluster";
    return prunes(next) ? undefined : "prune: false";
  }
  if (cause === "cascade" && flagAt(definition, "spec", "suspend")) return "a suspended unit deletes nothing";
  const policy = textAt(definition, "spec", "deletionPolicy") ?? "MirrorPrune";
  if (policy === "Orphan") return "deletionPolicy: Orphan";
  return policy === "MirrorPrune" && !prunes({ ...unit, definition }) ? "prune: false" : undefined;
}

const PLACES = {
  prune: { phase: "Prune", wave: 0, label: "Prune", step: 0 },
  cascade: { phase: "Delete", wave: 0, label: "Delete", step: 0 },
  reinstall: { phase: "Uninstall", wave: 0, label: "Uninstall", step: 0 },
};

/** Flux deletes kind after kind without waiting, so all of a departure is one step. */
export const dispose: Lifecycle["dispose"] = (departure, live) => {
  const { unit, next, cause, resources } = departure;
  const allKept = allKeptBecause(departure, live.get(unit.ref) ?? unit.definition);
  // A new revision wakes the unit and its parent at the same moment.
  const isOutrun = cause === "prune" && allKept === "prune: false" && prunes(unit) && unit.self !== undefined;
  const spared = isRelease(unit) ? sparedByHelm : sparedByApplier;
  return resources.map((resource): Disposal => ({
    resource,
    place: PLACES[cause],
    keptBy: (isOutrun ? undefined : allKept) ?? spared(resource, live.get(resource.ref)),
    heldBy: next && !next.automated ? "suspend: true" : undefined,
    doubt: isOutrun ? "the same merge turns pruning off, but the unit may reconcile before it learns that" : undefined,
    yieldsToNewOwner: !isRelease(unit),
  }));
};

export function finalizerOf(unit: Unit): UnitFinalizer {
  const { ref, definition } = unit;
  return {
    name: ref.kind === "ResourceSet" ? "fluxcd.controlplane.io/finalizer" : "finalizers.fluxcd.io",
    awaitsResources: isRelease(unit)
      ? !flagAt(definition, "spec", "uninstall", "disableWait")
      : textAt(definition, "spec", "deletionPolicy") === "WaitForTermination",
    clearedBy: new RegExp(`^${RECONCILER[ref.kind]}$`),
    needs: [],
  };
}

/** The names of its chart and subcharts, as far as they are known. */
const chartNamesOf = (unit: Unit) => [
  ...resourcesOf(unit).flatMap(({ chart }) => chart ?? []),
  ...unit.unread.flatMap(({ type, name }) => (type === "chart" ? name : [])),
];

export const reinstalls: Lifecycle["reinstalls"] = (unit, next) => {
  if (!isRelease(unit) || unit.cluster !== next.cluster) return undefined;
  const targets: [string, (release: Unit) => string | undefined][] = [
    ["release name", ({ definition }) => releaseNameOf(definition)],
    ["target namespace", ({ namespace }) => namespace],
    ["storage namespace", ({ definition, ref }) => textAt(definition, "spec", "storageNamespace") || ref.namespace],
  ];
  for (const [what, of] of targets)
    if (of(unit) !== of(next)) return { why: `its ${what} changes from ${of(unit)} to ${of(next)}` };
  if (textAt(next.definition, "spec", "upgrade", "chartNameChangeStrategy") === "InPlaceUpdate") return undefined;
  const [old, fresh] = [chartNamesOf(unit), chartNamesOf(next)];
  if (!old[0] || !fresh[0] || old.some((name) => fresh.includes(name))) return undefined;
  // The name that counts is the one in Chart.yaml, which the address of an unread chart only suggests.
  const isGuess = unit.unread.length + next.unread.length > 0;
  return { why: `its chart changes from ${old[0]} to ${fresh[0]}`, isGuess };
};
