/** The repositories that an AppProject lets its Applications read. */
import { matchesGlob } from "@/lib/base/glob";
import { admitsNamespace, allow } from "@/lib/controllers/argocd/app-project";
import { KIND } from "@/lib/model/kinds";
import { textsAt, type KubeObject } from "@/lib/model/kube";
import { clusterOf, type Ref } from "@/lib/model/ref";
import { repositoryIdentity, withoutLastSlashes } from "@/server/base/network/git-url";
import type { LiveDefinitions } from "../../model/live-definitions";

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

export function permitsSource(project: KubeObject, url: string): boolean {
  return allow(textsAt(project, "spec", "sourceRepos"), (pattern) => covers(pattern, url));
}

/** Whether the project permits it by a pattern that spells the host out. */
export function namesHostOf(project: KubeObject, url: string): boolean {
  const hasHost = (pattern: string) => /^([\w+]+:\/\/)?([^@/]*@)?[\w.-]+([:/]|$)(?!\/)/.test(pattern);
  const patterns = textsAt(project, "spec", "sourceRepos");
  return permitsSource(project, url) && patterns.some((pattern) => hasHost(pattern) && covers(pattern, url));
}

export const projectsBeside = (definitions: LiveDefinitions, unit: Ref): KubeObject[] =>
  definitions
    .ofKind(KIND.appProject)
    .filter(({ ref }) => clusterOf(ref) === clusterOf(unit))
    .map(({ manifest }) => manifest.object);

export const isBeside = ({ metadata }: KubeObject, { namespace }: Ref) =>
  (metadata.namespace ?? namespace) === namespace;

/** Of projects with the name that a unit gives, those that its installation would take. */
export function admitting(named: readonly KubeObject[], unit: Ref): KubeObject[] {
  const beside = named.filter((project) => isBeside(project, unit));
  return beside.length > 0 ? beside : named.filter((project) => admitsNamespace(project, unit.namespace));
}
