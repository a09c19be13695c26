import { groupOf, type KubeObject } from "./kube";

/** The cluster that the controller runs in. A Ref to it carries no `cluster`. */
export const HOME_CLUSTER = "in-cluster";

export interface Ref {
  group: string;
  kind: string;
  namespace?: string;
  name: string;
  cluster?: string;
}

/** A place in a repository. */
export interface Source {
  /** The path from the repository's root, with forward slashes. */
  file: string;
  line?: number;
  /** The repository's URL, free of credentials, when it is not the working folder. */
  repository?: string;
  /** The file is a template or generator that produced the object, so it cannot be patched as plain YAML. */
  generated?: boolean;
}

/** `<group>/<Kind>`, or `<Kind>` in the core group. */
export type KindKey = string;

const MOST_KNOWN_GROUPS = 50_000;
/** A key that is joined anew must also be hashed anew for every lookup, which is most of what a lookup costs. */
const kindKeys = new Map<string, Map<string, KindKey>>();

export function kindKey({ group, kind }: Pick<Ref, "group" | "kind">): KindKey {
  if (!group) return kind;
  let ofGroup = kindKeys.get(group);
  if (!ofGroup) {
    if (kindKeys.size >= MOST_KNOWN_GROUPS) kindKeys.clear();
    kindKeys.set(group, (ofGroup = new Map()));
  }
  let key = ofGroup.get(kind);
  if (key === undefined) ofGroup.set(kind, (key = `${group}/${kind}`));
  return key;
}

export function kindKeyOf(object: KubeObject): KindKey {
  return kindKey({ group: groupOf(object.apiVersion), kind: object.kind });
}

export function parseKindKey(key: KindKey): Pick<Ref, "group" | "kind"> {
  return { group: groupOf(key), kind: key.slice(key.indexOf("/") + 1) };
}

export function makeRef(group: string, kind: string, namespace: string | undefined, name: string, cluster?: string) {
  const ref: Ref = namespace ? { group, kind, namespace, name } : { group, kind, name };
  if (cluster && cluster !== HOME_CLUSTER) ref.cluster = cluster;
  return ref;
}

export function refOf(object: KubeObject, cluster?: string): Ref {
  const { name, generateName, namespace } = object.metadata;
  return makeRef(groupOf(object.apiVersion), object.kind, namespace, name || generateName || "", cluster);
}

export function clusterOf(ref: Ref): string {
  return ref.cluster ?? HOME_CLUSTER;
}

/** A key that names one object on one cluster. */
export function refKey(ref: Ref): string {
  return `${ref.group}/${ref.kind}/${ref.namespace ?? ""}/${ref.name}${ref.cluster ? `@${ref.cluster}` : ""}`;
}

/** `Application/argocd/shop`: what URLs, baselines and history call a unit. */
export function unitId(ref: Ref): string {
  return `${ref.kind}/${ref.namespace ?? ""}/${ref.name}${ref.cluster ? `@${ref.cluster}` : ""}`;
}

export function describeRef(ref: Ref): string {
  return `${ref.kind} ${ref.name}`;
}
