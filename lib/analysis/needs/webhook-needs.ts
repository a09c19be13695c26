import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { usualPlural } from "@/lib/kube/catalog/plural";
import { memoize } from "@/lib/base/collections";
import { KIND, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { itemsAt, matchesSelector, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { parseKindKey, type KindKey } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import { need } from "./need";
import { podLabelsOf, podTemplateOf } from "./pod-template";
import type { Webhook } from "./webhooks";

function pluralOf(key: KindKey, { providers }: Context): string {
  const { group, kind } = parseKindKey(key);
  const crd = isKubernetesGroup(group) ? undefined : providers.of("crd", key)?.[0].resource.object;
  return textAt(crd, "spec", "names", "plural") ?? usualPlural(kind);
}

function coversCreate(rule: Fields, group: string, plural: string): boolean {
  const lists = (field: string, ...wanted: string[]) =>
    textsAt(rule, field).some((value) => value === "*" || wanted.includes(value));
  return lists("operations", "CREATE") && lists("apiGroups", group) && lists("resources", plural, "*/*", `${plural}/*`);
}

/** Admission webhooks that refuse a resource, or silently skip its Pods, until their server is up. */
export function addWebhookNeeds(webhooks: readonly Webhook[], context: Context): void {
  const { inventory, outside, needs } = context;
  const plurals = memoize((kind: KindKey) => pluralOf(kind, context));
  const namespaceLabels = memoize((name: string) => {
    const namespace =
      inventory.named(KIND.namespace, undefined, name).find(({ object }) => object?.metadata.labels)?.object ??
      inventory.live.get(KIND.namespace, undefined, name);
    return { ...namespace?.metadata.labels, "kubernetes.io/metadata.name": name };
  });
  const isSelected = ({ settings }: Webhook, { ref, kind }: Resource, labels: Record<string, string> | undefined) => {
    const namespace = kind === KIND.namespace ? ref.name : ref.namespace;
    return (
      (!namespace ||
        !settings.namespaceSelector ||
        matchesSelector(settings.namespaceSelector, namespaceLabels(namespace))) &&
      (!settings.objectSelector || matchesSelector(settings.objectSelector, labels))
    );
  };
  const kinds = inventory
    .kinds()
    .filter((key) => !WEBHOOK_KINDS.includes(key))
    .map((key) => ({ key, ...parseKindKey(key) }));
  for (const webhook of webhooks) {
    const { settings, registration, servers } = webhook;
    const rules = itemsAt(settings, "rules");
    const failsOpen = settings.failurePolicy === "Ignore";
    if (webhook.mutating && rules.some((rule) => coversCreate(rule, "", "pods")))
      for (const workload of inventory.resources)
        if (
          workload.unit !== registration.unit &&
          podTemplateOf(workload) &&
          isSelected(webhook, workload, podLabelsOf(workload))
        )
          needs.push(need("injector", workload, "apply", servers, { strength: "soft" }));
    if (failsOpen) continue;
    // Where the registration stands for a whole install, that install already orders its own parts.
    const ordersItself = !WEBHOOK_KINDS.includes(registration.kind);
    const groups = new Set(rules.flatMap((rule) => textsAt(rule, "apiGroups")));
    for (const { key, group, kind } of kinds) {
      if (!groups.has(group) && !groups.has("*")) continue;
      const matching = rules.filter((rule) => coversCreate(rule, group, plurals(key)));
      if (matching.length === 0 || webhook.kinds?.includes(kind) === false) continue;
      const isBuiltIn = isKubernetesGroup(group);
      if (!isBuiltIn && outside.bringsKind({ group, kind })) continue;
      const scopes = new Set(matching.map((rule) => rule.scope ?? "*"));
      for (const consumer of inventory.ofKind(key)) {
        const inScope = scopes.has("*") || scopes.has(consumer.ref.namespace ? "Namespaced" : "Cluster");
        const ownPart = ordersItself && isBuiltIn && consumer.unit === registration.unit;
        const isAhead = webhook.atRunTime && consumer.wave === registration.wave;
        if (inScope && !ownPart && !isAhead && isSelected(webhook, consumer, consumer.object?.metadata.labels))
          needs.push(need("webhook", consumer, "apply", servers, { registration, strength: "soft" }));
      }
    }
  }
}
