/** What an Argo CD AppProject lets its Applications do. */
import { RE2JS } from "re2js";
import { matchesGlob } from "@/lib/base/glob";
import { destinationCluster } from "@/lib/model/destination";
import { itemsAt, textAt, textsAt, valueAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER, type Ref } from "@/lib/model/ref";
import { repositoryIdentity, withoutLastSlashes } from "@/server/base/network/git-url";

function covers(pattern: string, url: string): boolean {
  const plain = pattern.replace(/^([\w+]+:\/\/)?([^@/]*@)?/, "").replace(/:(\d+(?=\/))?\/?/, "/");
  return (
    pattern === "*" ||
    matchesGlob(
      withoutLastSlashes(plain)
        .toLowerCase()
        .replace(/\.git$/, ""),
      repositoryIdentity(url),
      "gobwas/",
    )
  );
}

/** One of the patterns must allow a value, and none deny it. A pattern that denies something else allows it. */
function allow(patterns: readonly string[], fits: (pattern: string) => boolean): boolean {
  const denies = (pattern: string) => pattern.startsWith("!");
  return (
    !patterns.some((pattern) => denies(pattern) && fits(pattern.slice(1))) &&
    patterns.some((pattern) => denies(pattern) || fits(pattern))
  );
}

export function permitsSource(project: KubeObject, url: string): boolean {
  return allow(textsAt(project, "spec", "sourceRepos"), (pattern) => covers(pattern, url));
}

function matchesExpression(expression: string, text: string): boolean {
  try {
    return RE2JS.compile(expression).matcher(text).find();
  } catch {
    return false;
  }
}

/** Whether an Application in this namespace may name the project. */
export function admitsNamespace(project: KubeObject, namespace = ""): boolean {
  const fits = (pattern: string) =>
    /^\/.+\/$/.test(pattern)
      ? matchesExpression(pattern.slice(1, -1), namespace)
      : matchesGlob(pattern, namespace, "gobwas");
  const own = project.metadata.namespace ?? namespace;
  return own === namespace || textsAt(project, "spec", "sourceNamespaces").some(fits);
}

function isOwnCluster(destination: Fields): boolean {
  const [server, name] = [textAt(destination, "server"), textAt(destination, "name")];
  const isPattern = (written: string | undefined, own: string) =>
    written !== undefined && allow([written], (pattern) => matchesGlob(pattern, own, "gobwas"));
  return (
    isPattern(server, "https://kubernetes.default.svc") ||
    isPattern(name, HOME_CLUSTER) ||
    (Boolean(server) && destinationCluster({ server }, [], HOME_CLUSTER) === HOME_CLUSTER)
  );
}

/** Whether its Applications may create this object, on the cluster that holds the project. */
export function mayCreate(project: KubeObject, { group, kind, namespace = "" }: Ref): boolean {
  const lists = (field: string) =>
    itemsAt(project, "spec", field).some(
      (entry) =>
        matchesGlob(textAt(entry, "group") ?? "", group, "gobwas") &&
        matchesGlob(textAt(entry, "kind") ?? "", kind, "gobwas"),
    );
  const namespaces = itemsAt(project, "spec", "destinations")
    .filter(isOwnCluster)
    .map((destination) => textAt(destination, "namespace") ?? "");
  return (
    allow(namespaces, (pattern) => matchesGlob(pattern, namespace, "gobwas")) &&
    (!valueAt(project, "spec", "namespaceResourceWhitelist") || lists("namespaceResourceWhitelist")) &&
    !lists("namespaceResourceBlacklist")
  );
}
