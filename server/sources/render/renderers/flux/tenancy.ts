/** Flux has no list of what a tenant may read. What its source-controller did fetch for the tenant stands in. */
import { inventoryOf } from "@/lib/controllers/flux/inventory";
import { DEFAULT_NAMESPACE } from "@/lib/controllers/flux/kinds";
import { sourceRefOf } from "@/lib/controllers/flux/spec";
import { hasAccount, tenantBounds } from "@/lib/controllers/flux/tenant-bounds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { clusterOf, type Ref } from "@/lib/model/ref";
import { repositoryIdentity } from "@/server/base/network/git-url";
import { ALL, PUBLIC, type Tenant } from "../../fetch/tenant";
import type { Tenancy, TenancyInput } from "../controller";
import { revisionOf } from "./open-source";
import { hasChart, hasCurrentArtifact, isSourceAccepted, REPOSITORY_KINDS } from "./source-status";
import { ofHelmRelease } from "./synced-urls";

/** The commit or digest in a revision such as `main@sha1:…`. Only controllers write a status. */
function contentIn(object: KubeObject | undefined, ...path: string[]): string[] {
  return /(?:\b[\da-f]{40}|sha256:[\da-f]{64})$/.exec(textAt(object, "status", ...path) ?? "")?.slice(0, 1) ?? [];
}

/** The sources in the unit's namespace, and the one that it borrows with its controller's or an administrator's consent. */
function sourcesInReach({ live, unit, context }: TenancyInput, isVouchedFor: boolean): KubeObject[] {
  const { ref, manifest } = unit;
  const running = live.find(ref)?.whole;
  const consented = [isVouchedFor && manifest.object, running && isSourceAccepted(running) && running];
  const borrowed = consented.flatMap((definition) => (definition && sourceRefOf(definition, ref)) || []);
  const known = context.declared ?? live;
  return REPOSITORY_KINDS.flatMap((kind) => known.ofKind(kind))
    .filter((source) => clusterOf(source.ref) === clusterOf(ref))
    .filter(
      ({ ref: { namespace, name } }) =>
        (namespace === ref.namespace && namespace !== DEFAULT_NAMESPACE) ||
        borrowed.some((one) => one.namespace === namespace && (one.name === name || !one.kind.endsWith("Repository"))),
    )
    .flatMap((source) => known.find(source.ref)?.whole ?? []);
}

/** What a tenant's unit may read. Gives undefined if the cluster shows no source of Flux, and there are no tenants. */
function fluxTenant(input: TenancyInput, isVouchedFor: boolean): Tenant | undefined {
  const { live, unit, context } = input;
  if (!context.config.hasTenants && REPOSITORY_KINDS.every((kind) => live.ofKind(kind).length === 0)) return undefined;
  const running = live.find(unit.ref)?.whole;
  const ownChart = textAt(unit.manifest.object, "spec", "chart", "spec", "chart");

  return ({ type, url, revision, name, local }) => {
    if (local === "guess") return isVouchedFor && name !== undefined && name === ownChart ? ALL : PUBLIC;
    const isAsked = (written = "") => repositoryIdentity(written) === repositoryIdentity(url);
    const sources = sourcesInReach(input, isVouchedFor).filter((source) => isAsked(textAt(source, "spec", "url")));
    if (context.declared) return sources.length > 0 ? ALL : PUBLIC;
    if (local || type === "chart") {
      const pulled = running && isSourceAccepted(running) ? ofHelmRelease(running, unit.ref, live).at(-1) : undefined;
      return sources.some(hasCurrentArtifact) || (pulled && isAsked(pulled)) ? ALL : PUBLIC;
    }
    const fetched = sources
      .filter((source) => source.kind === (type === "git" ? "GitRepository" : "OCIRepository"))
      .filter((source) => revisionOf(source) === revision)
      .flatMap((source) => contentIn(source, "artifact", "revision"));
    const tried = fetched.length > 0 ? contentIn(running, "lastAttemptedRevision") : [];
    // Anything else would be looked up as a branch, which moves.
    const fits = (content: string) => content.startsWith("sha256:") === (type === "oci");
    return { type: "only", revisions: [...fetched, ...tried].filter(fits) };
  };
}

/** Units and sources, and the objects that substitutions and settings are read from. */
const configuresOthers = ({ group, kind }: Ref) => /fluxcd|argoproj/.test(group) || kind === "ConfigMap";

export function fluxTenancy(input: TenancyInput): Tenancy {
  const { live, unit, hasWorkingFolder, holder, inherited } = input;
  const { ref, manifest } = unit;
  const running = live.find(ref)?.whole;
  const isFromGit = manifest.source !== undefined && (hasWorkingFolder || !running);
  const isVouchedFor = !inherited && (ref.namespace === DEFAULT_NAMESPACE || (isFromGit && !holder?.tenant));
  if (isVouchedFor && !hasAccount(ref, manifest.object)) return { boundsOf: () => undefined };
  const tenant = inherited ?? fluxTenant(input, isVouchedFor);
  const inventory = running && inventoryOf(running, clusterOf(ref));
  const bounds = tenantBounds(ref, manifest.object, inventory ?? [], isVouchedFor);
  // An older helm-controller keeps no inventory. The analysis then goes by the labels on what is live.
  const isLeftToAnalysis = !inventory && running !== undefined && hasChart(running);
  return {
    tenant,
    boundsOf: () => tenant,
    share: `namespace ${ref.namespace === DEFAULT_NAMESPACE ? `${ref.namespace}, unit ${ref.name}` : ref.namespace}`,
    mayHold: (object) =>
      (isLeftToAnalysis && !configuresOthers(object)) || bounds.holds({ ...object, cluster: ref.cluster }),
  };
}
