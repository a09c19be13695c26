import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { groupBy } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt } from "@/lib/model/kube";
import type { Moment } from "@/lib/model/report";
import type { Resource } from "@/lib/model/unit";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import { inactiveCrdOf } from "./activation";
import type { Context } from "./context";
import { packageBeside, packagesNamedFor } from "./lookalikes";
import { need, nonEmpty, offer, type Offers, type ProviderEvent } from "./need";

type Consumers = readonly [Resource, ...Resource[]];

/** Whether a CRD among the unit's own manifests defines the kind, which spares it the dry run. */
const shipsWith = (consumer: Resource, offers: Offers) =>
  offers.some(
    ({ resource }) =>
      resource.unit === consumer.unit &&
      resource.kind === KIND.crd &&
      // Helm looks up every kind of a release at once, so only a CRD that it installs beforehand counts.
      (consumer.unit.ownCrdsSkipDryRun || resource.inferred || resource.wave.step < consumer.wave.step),
  );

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

interface ApiProviders {
  crds?: Offers;
  operators?: Offers;
}

function guessed(packages: readonly Resource[], evidence: string): ApiProviders | undefined {
  const offers = (event: ProviderEvent) =>
    nonEmpty(packages.map((resource) => offer(resource, event, evidence, "guess")));
  return packages.length > 0 ? { crds: offers("served"), operators: offers("ready") } : undefined;
}

/** A release that does not wait looks for its own CRD before the API server has had time to serve it. */
function asSeenBy({ unit, wave }: Resource, offers: Offers): Offers {
  const own = offers.find(({ resource }) => resource.unit === unit && resource.kind === KIND.crd);
  const isNotAwaited =
    unit.outrunsOwnCrds && own?.resource.check.origin === "none" && own.resource.wave.step < wave.step;
  return isNotAwaited ? [{ ...own, event: "ready" }] : offers;
}

function addNeedsOn({ crds, operators }: ApiProviders, consumers: Consumers, context: Context): void {
  const [{ ref, kind, version }] = consumers;
  const { outside, needs, gaps } = context;
  const usable = nonEmpty(crds?.filter((candidate) => !lacksVersion(candidate, version)));
  const isGap = !usable && (crds || !outside.mayBringKind(ref));
  const converters = usable && conversionOffers(usable[0].resource, version, context);
  const reconcilers = existenceSuffices(kind) ? undefined : operators;
  const inactive = usable && inactiveCrdOf(consumers[0], usable, context);
  for (const consumer of consumers) {
    if (usable) needs.push(need("crd", consumer, momentOfCrdNeed(consumer, usable), asSeenBy(consumer, usable)));
    if (isGap) gaps.push({ consumer, crd: crds?.[0].resource });
    if (inactive) gaps.push({ consumer, inactive });
    if (converters) needs.push(need("webhook", consumer, "apply", converters));
    if (reconcilers) needs.push(need("operator", consumer, "ready", reconcilers));
  }
}

/** Custom resources of one kind and version need their CRD, and the operator that reconciles them. */
export function addApiNeeds(consumers: Consumers, context: Context): void {
  const [first] = consumers;
  const { providers, outside } = context;
  if (isKubernetesGroup(first.ref.group) || outside.bringsKind(first.ref)) return;
  const known = { crds: providers.of("crd", first.kind), operators: providers.of("operator", first.kind) };
  if (known.crds) return addNeedsOn(known, consumers, context);
  const named = guessed(packagesNamedFor(first, context), "guessed from the name of its package");
  for (const ofUnit of groupBy(consumers, ({ unit }) => unit).values()) {
    const likely = named ?? guessed(packageBeside(ofUnit[0], context), "guessed, as it is the one package beside it");
    addNeedsOn({ crds: likely?.crds, operators: known.operators ?? likely?.operators }, ofUnit, context);
  }
}
