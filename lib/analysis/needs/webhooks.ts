import { switchOf } from "@/lib/kube/catalog/contents";
import { entryOfPackage, type CatalogEntry } from "@/lib/kube/catalog/operators";
import { groupOfCrdName } from "@/lib/kube/crd";
import type { Config } from "@/lib/model/config";
import { KIND, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { itemsAt, textAt, type Fields } from "@/lib/model/kube";
import { selects } from "@/lib/model/selector";
import type { Resource } from "@/lib/model/unit";
import { csvOf } from "@/lib/kube/readiness/olm/links";
import type { Context } from "./context";
import { nonEmpty, offer, type Offers } from "./need";
import { packageNameOf } from "./package-offers";
import { DECLARED } from "./providers";

/** An admission webhook, and who serves it. */
export interface Webhook {
  /** Shaped as an entry of a webhook configuration: `rules`, selectors and `failurePolicy`. */
  settings: Fields;
  registration: Resource;
  servers: Offers;
  mutating?: boolean;
  /** Absent: every kind that the rules match. */
  kinds?: readonly string[];
  /** Its server registers it on starting, long after the rest of that wave was applied. */
  atRunTime?: boolean;
}

const ruleFor = (group: string, plural = "*") => ({
  apiGroups: [group],
  apiVersions: ["*"],
  operations: ["CREATE"],
  resources: [plural],
});

function fromManifest(registration: Resource, { inventory }: Context): Webhook[] {
  return itemsAt(registration.object, "webhooks").flatMap((settings) => {
    const service = (field: string) => textAt(settings, "clientConfig", "service", field) ?? "";
    const workloads = inventory.workloadsBehind(service("namespace"), service("name"));
    const confidence = itemsAt(settings, "matchConditions").length > 0 ? "guess" : "certain";
    const servers = nonEmpty(
      workloads.map((workload) => offer(workload, "ready", "it stands behind the webhook's Service", confidence)),
    );
    return servers ? [{ settings, registration, servers, mutating: registration.kind === KIND.mutatingWebhook }] : [];
  });
}

function fromCatalog(operator: Resource, entry: CatalogEntry | undefined): Webhook[] {
  const { inferred } = operator;
  if (!entry?.webhook || (inferred && switchOf(entry, inferred.from, entry.webhookSwitch) === false)) return [];
  const rules = Array.isArray(entry.webhook)
    ? entry.webhook.map((name) => ruleFor(name.includes(".") ? groupOfCrdName(name) : "", name.split(".")[0]))
    : entry.groups.map((group) => ruleFor(group));
  const confidence = entry.verified && !inferred?.guess ? "catalog" : "guess";
  const servers: Offers = [
    offer(operator, "ready", `the catalog lists a fail-closed webhook for ${entry.id}`, confidence),
  ];
  const kinds = entry.webhook === true ? entry.kinds : undefined;
  return [{ settings: { rules }, registration: operator, servers, kinds, atRunTime: entry.webhookAtRunTime }];
}

function fromPackage(resource: Resource, { inventory: { live } }: Context): Webhook[] {
  const subscription = live.get(KIND.subscription, resource.ref.namespace, resource.ref.name);
  const declared = itemsAt(subscription && csvOf(subscription, live), "spec", "webhookdefinitions");
  if (declared.length === 0) return fromCatalog(resource, entryOfPackage(packageNameOf(resource)));
  const servers: Offers = [offer(resource, "ready", "its ClusterServiceVersion declares the webhook")];
  return declared.map((settings) => ({
    settings,
    registration: resource,
    servers,
    mutating: settings.type === "MutatingAdmissionWebhook",
  }));
}

export function webhooksOf(context: Context, config: Config): Webhook[] {
  const { inventory, providers } = context;
  const declared = config.providers.flatMap(({ by, apiGroups = [], webhook }) =>
    inventory.resources
      .filter(({ ref }) => webhook && by && selects(by, ref))
      .map((resource): Webhook => ({
        settings: { rules: apiGroups.map((group) => ruleFor(group)) },
        registration: resource,
        servers: [offer(resource, "ready", DECLARED)],
      })),
  );
  return [
    ...inventory.ofKind(...WEBHOOK_KINDS).flatMap((registration) => fromManifest(registration, context)),
    ...inventory.ofKind(KIND.subscription, KIND.clusterExtension).flatMap((resource) => fromPackage(resource, context)),
    ...[...providers.catalogEntries].flatMap(([workload, entry]) =>
      workload.inferred ? fromCatalog(workload, entry) : [],
    ),
    ...declared,
  ];
}
