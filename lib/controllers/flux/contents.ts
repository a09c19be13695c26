import { kindOfCrd } from "@/lib/kube/crd";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, flagAt, groupOf, textAt, versionOf, type KubeObject } from "@/lib/model/kube";
import { Live } from "@/lib/model/live";
import { clusterOf, kindKey, kindKeyOf, makeRef, parseKindKey, refKey, type KindKey, type Ref } from "@/lib/model/ref";
import type { Manifest, UnreadPart } from "@/lib/model/rendering";
import type { Unit } from "@/lib/model/unit";
import { liveObject, liveObjects, type Definition, type FluxContext } from "./definitions";
import { inventoryOf, type InventoryEntry } from "./inventory";
import { lastRunOf } from "@/lib/kube/readiness/flux-progress";
import { failureOf, lastError, refusalsIn, type Refusal } from "./refusal";
import { chartNameOf, releaseNamespaceOf, skipsCrds } from "./release";
import { dataInputsOf, sourceRefOf } from "./spec";
import { holdsVariable } from "./substitute";

/** A manifest, with what only its renderer can know of its place in the order. */
export interface StagedManifest extends Manifest {
  /** The index of the manifest's step in a ResourceSet. */
  step?: number;
}

/** One thing that a unit applies, before it has a wave. */
export interface Member extends Partial<StagedManifest> {
  ref: Ref;
  version: string;
  implicit?: boolean;
}

export interface Contents extends Pick<Unit, "contents" | "unread"> {
  members: Member[];
}

export interface Lookups {
  isClusterScoped(kind: KindKey): boolean;
  labelled(unit: Ref, destination: string): InventoryEntry[];
}

const SKIPS = [
  ["kustomize.toolkit.fluxcd.io/reconcile", "disabled"],
  ["kustomize.toolkit.fluxcd.io/ssa", "ignore"],
] as const;

function isSkipped({ apiVersion, metadata }: KubeObject): boolean {
  const marked = ([key, value]: (typeof SKIPS)[number]) =>
    [metadata.labels?.[key], metadata.annotations?.[key]].some((mark) => String(mark).toLowerCase() === value);
  return apiVersion.startsWith("kustomize.config.k8s.io/") || SKIPS.some(marked);
}

function fromGit({ object, ref, destination }: Definition, manifests: Manifest[], lookups: Lookups): Member[] {
  const isRelease = object.kind === "HelmRelease";
  const fallback = isRelease ? releaseNamespaceOf(object, ref) : undefined;
  return manifests
    .filter((manifest) => isRelease || !isSkipped(manifest.object))
    .map((manifest) => {
      const { apiVersion, kind, metadata } = manifest.object;
      const namespace = lookups.isClusterScoped(kindKeyOf(manifest.object)) ? "" : metadata.namespace || fallback;
      const name = metadata.name || metadata.generateName || "";
      const ref = makeRef(groupOf(apiVersion), kind, namespace, name, destination);
      return { ...manifest, ref, version: versionOf(apiVersion) };
    });
}

function groupOfRefused({ apiVersion, kind }: Refusal, { estate }: FluxContext, destination: string) {
  if (apiVersion) return groupOf(apiVersion);
  const cluster = estate.clusters.get(destination);
  const kinds = [...(cluster?.served ?? cluster?.kinds ?? new Map<KindKey, unknown>()).keys()];
  const named = [...kinds, ...liveObjects(estate, KIND.crd).map(kindOfCrd)].map(parseKindKey);
  return named.find((entry) => entry.kind === kind)?.group;
}

/** An inventory lists only what a successful apply held. Of anything newer, the error is all that the cluster has. */
function refusedEntries({ live, ref, destination }: Definition, context: FluxContext): InventoryEntry[] {
  if (!live || (conditionOf(live, "Ready")?.status ?? "True") === "True") return [];
  const failedLast = ref.kind !== "HelmRelease" && !lastRunOf(live)?.succeeded;
  const reader = new Live(context.estate.clusters, context.estate.now).cluster(clusterOf(ref));
  const error = failureOf(live)?.message ?? (failedLast ? lastError(live, reader) : undefined);
  return refusalsIn(error ?? "").flatMap((refusal) => {
    const group = groupOfRefused(refusal, context, destination);
    if (group === undefined) return [];
    const refused = makeRef(group, refusal.kind, refusal.namespace, refusal.name, destination);
    return [{ ref: refused, version: versionOf(refusal.apiVersion ?? "") }];
  });
}

function liveSource({ object, ref }: Definition, { estate }: FluxContext): KubeObject | undefined {
  const source = sourceRefOf(object, ref);
  return source && liveObject(estate, source);
}

function unreadOfLive(definition: Definition, context: FluxContext): UnreadPart {
  const { object, ref } = definition;
  const reason = `${object.kind} ${ref.name} has no inventory yet, and its source was not read`;
  const hint = "pass the repository that defines it";
  if (object.kind !== "HelmRelease") {
    const type = sourceRefOf(object, ref)?.kind === "OCIRepository" ? "oci" : "git";
    return { type, name: textAt(object, "spec", "path") ?? ref.name, reason, hint };
  }
  const name = chartNameOf(object, liveSource(definition, context));
  const namespace = releaseNamespaceOf(object, ref);
  return { type: "chart", name, namespace, valuesIncomplete: true, skipsCrds: skipsCrds(object), reason, hint };
}

/** What rests on values that could not be read gives way to what the cluster made of them. */
function settled(members: Member[], inventory: InventoryEntry[], { object, ref }: Definition, context: FluxContext) {
  const hasUnreadValues =
    ref.kind === "HelmRelease" && (dataInputsOf(object, ref).length > 0 || holdsVariable(JSON.stringify(object.spec)));
  const listed = new Set(inventory.map((entry) => refKey(entry.ref)));
  const isHook = (one: Member) => one.object?.metadata.annotations?.["helm.sh/hook"] !== undefined;
  const isGuess = (one: Member) =>
    holdsVariable(refKey(one.ref)) || (hasUnreadValues && !isHook(one) && !listed.has(refKey(one.ref)));
  const guessedKinds = new Set(members.filter(isGuess).map((one) => kindKey(one.ref)));
  if (guessedKinds.size === 0 && !hasUnreadValues) return members;
  const written = new Set(members.map((one) => refKey(one.ref)));
  const made = inventory.filter(
    (entry) => !written.has(refKey(entry.ref)) && (hasUnreadValues || guessedKinds.has(kindKey(entry.ref))),
  );
  return [
    ...members.filter((one) => !isGuess(one)),
    ...made.map((entry) => ({ ...entry, object: liveObject(context.estate, entry.ref) })),
  ];
}

function readContents(definition: Definition, context: FluxContext, lookups: Lookups): Contents {
  const { rendered, live, ref, object, destination } = definition;
  const manifests = rendered?.manifests ?? [];
  const inventory = live && inventoryOf(live, destination);
  if (rendered && (manifests.length > 0 || rendered.unread.length + rendered.failures.length === 0)) {
    const written = fromGit(definition, manifests, lookups);
    const members = inventory ? settled(written, inventory, definition, context) : written;
    return { contents: "git", members, unread: rendered.unread };
  }

  const listed = inventory ?? (live ? lookups.labelled(ref, destination) : []);
  const entries = new Map([...refusedEntries(definition, context), ...listed].map((one) => [refKey(one.ref), one]));
  const chart = ref.kind === "HelmRelease" ? chartNameOf(live ?? object, liveSource(definition, context)) : undefined;
  const members = [...entries.values()].map((one) => ({ ...one, chart, object: liveObject(context.estate, one.ref) }));
  // Labels are on whatever was applied, so they are the whole of a unit only if it got through.
  const isWhole = inventory || (listed.length > 0 && live && conditionOf(live, "Ready")?.status === "True");
  if (isWhole) return { contents: "inventory", members, unread: [] };
  return { contents: "unread", members, unread: rendered?.unread ?? [unreadOfLive(definition, context)] };
}

export function contentsOf(definition: Definition, context: FluxContext, lookups: Lookups): Contents {
  const contents = readContents(definition, context, lookups);
  const { object, ref, destination } = definition;
  if (!flagAt(object, "spec", "install", "createNamespace")) return contents;
  const namespace = makeRef("", "Namespace", undefined, releaseNamespaceOf(object, ref), destination);
  const isListed = contents.members.some(
    (one) => kindKey(one.ref) === KIND.namespace && one.ref.name === namespace.name,
  );
  if (!isListed) contents.members.push({ ref: namespace, version: "v1", implicit: true });
  return contents;
}
