import type { LiveObject } from "@/lib/model/cluster";
import type { Actual } from "@/lib/model/health";
import { KIND, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { assessEstablished } from "../api";
import { follow } from "../lookup";
import { subjectOf, type Subject } from "../subject";
import { failClosedHooks, hookActual } from "../webhooks";
import { assessServer } from "../workloads";
import { crdsOfCsv, type OwnedCrd } from "./links";

export function deploymentsOf({ object, ref, cluster }: Subject): Actual[] {
  return itemsAt(object, "spec", "install", "spec", "deployments")
    .flatMap((entry) => textAt(entry, "name") ?? [])
    .map((name) => follow(cluster, KIND.deployment, ref.namespace, name, assessServer));
}

export function ownedCrdsOf({ object, cluster }: Subject): Actual[] {
  return crdsOfCsv(object).map(({ name }) => follow(cluster, KIND.crd, undefined, name, assessEstablished));
}

/**
 * Whether a webhook guards these CRDs and nothing foreign to them. A policy engine's webhook may name them too, but
 * its outage is not this operator's.
 */
function guardsOnly(hook: Fields, crds: readonly OwnedCrd[]): boolean {
  const rules = itemsAt(hook, "rules");
  const groups = rules.flatMap((rule) => textsAt(rule, "apiGroups"));
  const isOwn = (group: string) => crds.some((crd) => group === crd.group || group.endsWith(`.${crd.group}`));
  const covers = (rule: Fields, { name, group }: OwnedCrd) =>
    textsAt(rule, "apiGroups").includes(group) &&
    textsAt(rule, "resources").some((resource) => resource.startsWith("*") || `${resource}.${group}` === name);
  return groups.every(isOwn) && rules.some((rule) => crds.some((crd) => covers(rule, crd)));
}

/** The fail-closed webhooks that OLM made for a CSV, and those that its operator made for its CRDs later. */
export function webhooksOf({ object, ref, cluster }: Subject): { hook: Fields; actual: Actual }[] {
  const crds = crdsOfCsv(object);
  const isOwned = ({ metadata: { labels } }: LiveObject) =>
    labels?.["olm.owner"] === ref.name && labels["olm.owner.namespace"] === ref.namespace;
  return WEBHOOK_KINDS.flatMap((kind) => cluster.list(kind, "")).flatMap((configuration) =>
    failClosedHooks(configuration)
      .filter((hook) =>
        configuration.metadata.labels?.["olm.owner"] ? isOwned(configuration) : guardsOnly(hook, crds),
      )
      .map((hook) => ({ hook, actual: hookActual(subjectOf(configuration, cluster), hook) })),
  );
}
