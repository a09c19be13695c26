/** Flux has no list of what a tenant may read. What its source-controller did fetch for the tenant stands in. */
import { DEFAULT_NAMESPACE, FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { sourceRefOf } from "@/lib/controllers/flux/spec";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { clusterOf } from "@/lib/model/ref";
import { repositoryIdentity } from "@/server/base/network/git-url";
import { ALL, type Tenant } from "../../fetch/tenant";
import type { LiveDefinitions } from "../../model/live-definitions";
import type { PlacedManifest } from "../../model/placed-manifest";
import type { Tenancy, TenancyInput } from "../controller";
import { revisionOf } from "./open-source";
import { isSourceAccepted, servesCharts } from "./source-status";

/** The commit or digest in a revision such as `main@sha1:…`. Only controllers write a status. */
function contentIn(object: KubeObject | undefined, ...path: string[]): string[] {
  return /(?:\b[\da-f]{40}|sha256:[\da-f]{64})$/.exec(textAt(object, "status", ...path) ?? "")?.slice(0, 1) ?? [];
}

/** What a Flux unit may read. Gives undefined if the cluster shows no source of Flux. */
function fluxTenant(live: LiveDefinitions, { ref }: PlacedManifest): Tenant | undefined {
  const kinds = [FLUX_KIND.gitRepository, FLUX_KIND.ociRepository, FLUX_KIND.helmRepository];
  const running = live.find(ref)?.whole;
  if (kinds.every((kind) => live.ofKind(kind).length === 0)) return undefined;
  const borrowed = running && isSourceAccepted(running) ? sourceRefOf(running, ref)?.namespace : undefined;
  const reaches = (source: KubeObject) => [ref.namespace, borrowed].includes(source.metadata.namespace);

  return ({ type, url, revision }) => {
    const identity = repositoryIdentity(url);
    const sources = kinds
      .flatMap((kind) => live.ofKind(kind))
      .filter((source) => clusterOf(source.ref) === clusterOf(ref))
      .flatMap((source) => live.find(source.ref)?.whole ?? []);
    const identityOf = (source: KubeObject) => repositoryIdentity(textAt(source, "spec", "url") ?? "");
    if (type === "chart") {
      const serves = (source: KubeObject) => `${identity}/`.startsWith(`${identityOf(source)}/`);
      return sources.some((source) => servesCharts(source) && serves(source)) ? ALL : { type: "only", revisions: [] };
    }
    const fetched = sources
      .filter((source) => source.kind === (type === "git" ? "GitRepository" : "OCIRepository"))
      .filter((source) => reaches(source) && revisionOf(source) === revision && identityOf(source) === identity)
      .flatMap((source) => contentIn(source, "artifact", "revision"));
    const tried = fetched.length > 0 ? contentIn(running, "lastAttemptedRevision") : [];
    // Anything else would be looked up as a branch, which moves.
    const fits = (content: string) => content.startsWith("sha256:") === (type === "oci");
    return { type: "only", revisions: [...fetched, ...tried].filter(fits) };
  };
}

export function fluxTenancy({ live, unit, hasWorkingFolder, holder, inherited }: TenancyInput): Tenancy {
  const { ref, manifest } = unit;
  const isFromGit = manifest.source !== undefined && (hasWorkingFolder || !live.find(ref)?.whole);
  const isWrittenByAdministrator = ref.namespace === DEFAULT_NAMESPACE || (isFromGit && !holder?.tenant);
  // Without an account of its own, Flux applies a unit as the cluster's administrator.
  const isTrusted = isWrittenByAdministrator && !textAt(manifest.object, "spec", "serviceAccountName");
  const tenant = inherited ?? (isTrusted ? undefined : fluxTenant(live, unit));
  return { tenant, boundsOf: () => tenant };
}
