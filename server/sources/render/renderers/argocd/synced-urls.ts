import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import type { LiveDefinitions } from "../../model/live-definitions";
import { urlsOfKind, withChart } from "../synced-urls";
import { admitting, isBeside, namesHostOf, permitsSource, projectsBeside } from "./source-repos";

/** What the status says that Argo CD has read. */
export function claimedUrls({ spec, status }: KubeObject, isBelieved: (url: string) => boolean = () => true): string[] {
  // Argo CD says Unknown when it could not read the sources that it compared.
  const hasCompared = ["Synced", "OutOfSync"].includes(textAt(status, "sync", "status") ?? "");
  const compared = hasCompared ? (fieldsAt(status, "sync", "comparedTo") ?? spec) : undefined;
  const result = fieldsAt(status, "operationState", "syncResult");
  return [compared, itemsAt(result, "resources").length > 0 ? result : undefined]
    .flatMap((holder) => [fieldsAt(holder, "source"), ...itemsAt(holder, "sources")])
    .filter((source) => isBelieved(textAt(source, "repoURL") ?? ""))
    .flatMap((source) => withChart(textAt(source, "repoURL"), textAt(source, "chart")));
}

/**
 * Whoever may write an Application may write its status. So a status counts only for what the project permits, and a
 * tenant's only where the project names the host.
 */
export function syncedUrls(live: LiveDefinitions, hasTenants: boolean): string[] {
  return urlsOfKind(live, KIND.application, (application, ref) => {
    const known = projectsBeside(live, ref);
    if (known.length === 0) return hasTenants ? [] : claimedUrls(application);
    const name = textAt(application, "spec", "project") || "default";
    const projects = admitting(
      known.filter(({ metadata }) => metadata.name === name),
      ref,
    );
    const isBelieved = (url: string) =>
      projects.some((project) => (isBeside(project, ref) && !hasTenants ? permitsSource : namesHostOf)(project, url));
    return claimedUrls(application, isBelieved);
  });
}
