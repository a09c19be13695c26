import { isKubernetesGroup } from "../catalog/platform";
import { KIND } from "../model/kinds";
import { itemsAt, textAt } from "../model/kube";
import type { Moment } from "../model/report";
import type { Resource } from "../model/unit";
import { existenceSuffices } from "../readiness/existence";
import type { Context } from "./context";
import { need, nonEmpty, offer, type Offers } from "./need";

/** Whether a CRD among the unit's own manifests defines the kind, which spares it Argo CD's dry run. */
const shipsWith = (consumer: Resource, offers: Offers) =>
  offers.some(({ resource }) => resource.unit === consumer.unit && resource.kind === KIND.crd);

function momentOfCrdNeed(consumer: Resource, offers: Offers): Moment {
  return consumer.unit.dryRun === "unit" && (consumer.skipsDryRun || shipsWith(consumer, offers)) ? "apply" : "dry-run";
}

const versionsOf = (crd: Resource) => itemsAt(crd.object, "spec", "versions");

function lacksVersion({ resource }: Offers[0], version: string): boolean {
  const versions = resource.kind === KIND.crd && version ? versionsOf(resource) : [];
  return versions.length > 0 && !versions.some((entry) => entry.name === version && entry.served !== false);
}

/** A conversion webhook is called only for a version other than the stored one. */
function conversionOffers(crd: Resource, version: string, { inventory }: Context): Offers | undefined {
  if (textAt(crd.object, "spec", "conversion", "strategy") !== "Webhook") return undefined;
  if (versionsOf(crd).some((entry) => entry.name === version && entry.storage === true)) return undefined;
  const service = (field: string) =>
    textAt(crd.object, "spec", "conversion", "webhook", "clientConfig", "service", field) ?? "";
  const servers = inventory.workloadsBehind(service("namespace"), service("name"));
  return nonEmpty(servers.map((server) => offer(server, "ready", "it serves the CRD's conversion webhook")));
}

/** Custom resources of one kind and version need their CRD, and the operator that reconciles them. */
export function addApiNeeds(consumers: readonly [Resource, ...Resource[]], context: Context): void {
  const [{ ref, kind, version }] = consumers;
  const { providers, outside, needs, gaps } = context;
  if (isKubernetesGroup(ref.group) || outside.bringsKind(ref)) return;
  const offered = providers.of("crd", kind);
  const guessedPlatform =
    offered?.[0].confidence === "guess" &&
    outside.mayBringKind(ref) &&
    providers.unknownPackages.includes(offered[0].resource);
  const crds = guessedPlatform ? undefined : offered;
  const usable = nonEmpty(crds?.filter((candidate) => !lacksVersion(candidate, version)));
  const operators = existenceSuffices(kind) || guessedPlatform ? undefined : providers.of("operator", kind);
  const converters = usable && conversionOffers(usable[0].resource, version, context);
  for (const consumer of consumers) {
    if (usable) needs.push(need("crd", consumer, momentOfCrdNeed(consumer, usable), usable));
    else if (crds || !outside.mayBringKind(ref)) gaps.push({ consumer, crd: crds?.[0].resource });
    if (converters) needs.push(need("webhook", consumer, "apply", converters));
    if (operators) needs.push(need("operator", consumer, "ready", operators));
  }
}
