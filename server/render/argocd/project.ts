import { matchesGlob } from "@/lib/applicationset/glob";
import { textsAt } from "@/lib/model/kube";
import { clusterOf } from "@/lib/model/ref";
import { repositoryIdentity } from "@/server/git/git-url";
import type { UnitContext } from "../dialect";
import type { Session } from "../session";

function covers(pattern: string, url: string): boolean {
  const plain = pattern.replace(/^([\w+]+:\/\/)?([^@/]*@)?/, "").replace(/:(\d+(?=\/))?\/?/, "/");
  return (
    pattern === "*" || matchesGlob(plain.toLowerCase().replace(/(\.git)?\/*$/, ""), repositoryIdentity(url), "folder")
  );
}

/**
 * Wavegate's credentials may open more repositories than a tenant may. So where the cluster has the unit's
 * AppProject, its `sourceRepos` bound what the unit can read.
 */
export function withinProject({ session, ref }: UnitContext, project: string): Session {
  const projects = session.once.get("projects", () =>
    (session.options.live ?? []).filter(({ object }) => object.kind === "AppProject"),
  );
  const known = projects.filter(({ cluster }) => cluster === clusterOf(ref));
  const named = known.filter(({ object }) => object.metadata.name === project);
  const found = named.find(({ object }) => object.metadata.namespace === ref.namespace) ?? named[0];
  // A project that only the working folder has is about to be merged.
  if (!found && (known.length === 0 || session.sources.working)) return session;
  const patterns = textsAt(found?.object, "spec", "sourceRepos");
  const permits = (url: string) =>
    !patterns.some((pattern) => pattern.startsWith("!") && covers(pattern.slice(1), url)) &&
    patterns.some((pattern) => pattern.startsWith("!") || covers(pattern, url));
  const sources = session.sources.limitedTo({ name: project, permits });
  return { ...session, sources };
}
