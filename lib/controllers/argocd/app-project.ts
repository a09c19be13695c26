/** What an AppProject lets its Applications do. */
import { matchesGlob } from "@/lib/base/glob";
import { holdsObjects, type Coverage } from "@/lib/model/cluster";
import type { KnownCluster } from "@/lib/model/config";
import { destinationCluster } from "@/lib/model/destination";
import { itemsAt, textAt, textsAt, valueAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER, kindKey, refKey, type Ref } from "@/lib/model/ref";
import { admits } from "./settings/instance-for";

/** One of the patterns must allow a value, and none deny it. A pattern that denies something else allows it. */
export function allow(patterns: readonly string[], fits: (pattern: string) => boolean): boolean {
  const denies = (pattern: string) => pattern.startsWith("!");
  return (
    !patterns.some((pattern) => denies(pattern) && fits(pattern.slice(1))) &&
    patterns.some((pattern) => denies(pattern) || fits(pattern))
  );
}

/** Whether an Application in this namespace may name the project. */
export function admitsNamespace(project: KubeObject, namespace = ""): boolean {
  const own = project.metadata.namespace ?? namespace;
  return own === namespace || textsAt(project, "spec", "sourceNamespaces").some((each) => admits(each, namespace));
}

/** A destination, by its canonical id. */
export interface Place {
  cluster: string;
  /** The cluster that holds the project. */
  holder: string;
  known: readonly KnownCluster[];
}

function leadsTo(destination: Fields, { cluster, holder, known }: Place): boolean {
  const [server, name] = [textAt(destination, "server"), textAt(destination, "name")];
  if (!server && !name) return false;
  const spellings =
    cluster === holder
      ? ["https://kubernetes.default.svc", HOME_CLUSTER]
      : [cluster, known.find((each) => each.name === cluster)?.server ?? cluster];
  const fits = (pattern: string) => spellings.some((spelling) => matchesGlob(pattern, spelling, "gobwas"));
  if ([server, name].some((written) => written && allow([written], fits))) return true;
  const id = destinationCluster({ server, name }, known, holder);
  // Only a Secret, which is never read, says which name goes with which URL.
  return id === cluster || (id !== holder && cluster !== holder && id.includes("://") !== cluster.includes("://"));
}

export function permitsNamespace(project: KubeObject, namespace: string, place: Place): boolean {
  const patterns = itemsAt(project, "spec", "destinations")
    .filter((destination) => leadsTo(destination, place))
    .map((destination) => textAt(destination, "namespace") ?? "");
  return allow(patterns, (pattern) => matchesGlob(pattern, namespace, "gobwas"));
}

/** Whether its Applications may create this object. One without a namespace counts as cluster-scoped. */
function permitsObject(project: KubeObject, { group, kind, namespace, name }: Ref, place: Place): boolean {
  const lists = (field: string) =>
    itemsAt(project, "spec", field).some(
      (entry) =>
        matchesGlob(textAt(entry, "group") ?? "", group, "gobwas") &&
        matchesGlob(textAt(entry, "kind") ?? "", kind, "gobwas") &&
        (namespace !== undefined || matchesGlob(textAt(entry, "name") || "*", name, "gobwas")),
    );
  if (!namespace) {
    const isReached = itemsAt(project, "spec", "destinations").some((destination) => leadsTo(destination, place));
    return isReached && lists("clusterResourceWhitelist") && !lists("clusterResourceBlacklist");
  }
  return (
    permitsNamespace(project, namespace, place) &&
    (!valueAt(project, "spec", "namespaceResourceWhitelist") || lists("namespaceResourceWhitelist")) &&
    !lists("namespaceResourceBlacklist")
  );
}

/** Tells which objects a project permits at one destination. Namespaced ones of one kind are judged once. */
export function permittedBy(project: KubeObject, place: Place): (object: Ref) => boolean {
  const known = new Map<string, boolean>();
  return (object) => {
    const key = object.namespace ? `${kindKey(object)} ${object.namespace}` : refKey(object);
    const isPermitted = known.get(key) ?? permitsObject(project, object, place);
    known.set(key, isPermitted);
    return isPermitted;
  };
}

/** Whether a cluster that shows no AppProject may be keeping some back. A dump need not hold any. */
export function withholdsProjects(coverage: Coverage | undefined): boolean {
  if (!coverage || coverage.state === "not-served") return false;
  return !holdsObjects(coverage) || coverage.namespaces !== undefined;
}
