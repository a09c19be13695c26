import { addTo, memoize } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { makeRef, parseKindKey, type KindKey } from "@/lib/model/ref";
import { matchesPattern } from "@/lib/model/selector";
import type { Resource } from "@/lib/model/unit";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import type { Context } from "./context";
import { need, nonEmpty, offer } from "./need";
import { podTemplateOf, requiredBy } from "./pod-template";
import { addServiceNeeds } from "./service-needs";

type Reference = [kind: KindKey, namespace: string | undefined, name: string | undefined];

/** A reference to a namespaced kind, or to its `Cluster` twin. */
function scopedReference(
  group: string,
  reference: Fields | undefined,
  defaultKind: string,
  namespace?: string,
): Reference {
  const kind = textAt(reference, "kind") || defaultKind;
  return [
    `${textAt(reference, "group") || group}/${kind}`,
    kind.includes("Cluster") ? undefined : namespace,
    textAt(reference, "name"),
  ];
}

const storageClassOf = (claim: unknown): Reference => [
  KIND.storageClass,
  undefined,
  textAt(claim, "spec", "storageClassName"),
];

/** The objects that a kind refers to by name, and cannot be ready without. */
const REFERENCES: Partial<Record<KindKey, (object: KubeObject, namespace?: string) => Reference[]>> = {
  "cert-manager.io/Certificate": (object, namespace) => [
    scopedReference("cert-manager.io", fieldsAt(object, "spec", "issuerRef"), "Issuer", namespace),
  ],
  "cert-manager.io/Issuer": (object, namespace) => [
    [KIND.secret, namespace, textAt(object, "spec", "ca", "secretName")],
  ],
  "external-secrets.io/ExternalSecret": (object, namespace) => [
    scopedReference("external-secrets.io", fieldsAt(object, "spec", "secretStoreRef"), "SecretStore", namespace),
  ],
  "postgresql.cnpg.io/Cluster": (object) => [
    [KIND.storageClass, undefined, textAt(object, "spec", "storage", "storageClass")],
  ],
  "source.extensions.fluxcd.io/ArtifactGenerator": (object, namespace) =>
    itemsAt(object, "spec", "sources").map((source) => [
      `source.toolkit.fluxcd.io/${textAt(source, "kind")}`,
      textAt(source, "namespace") ?? namespace,
      textAt(source, "name"),
    ]),
  [KIND.claim]: (object) => (textAt(object, "spec", "volumeName") ? [] : [storageClassOf(object)]),
  [KIND.statefulSet]: (object) => itemsAt(object, "spec", "volumeClaimTemplates").map(storageClassOf),
  [KIND.subscription]: (object) => [
    [KIND.catalogSource, textAt(object, "spec", "sourceNamespace"), textAt(object, "spec", "source")],
  ],
};

function providerConfigOf({ ref, object }: Resource): Reference[] {
  if (!fieldsAt(object, "spec", "forProvider")) return [];
  const [, family, domain] = /(?<![^.])([^.]+)\.(crossplane\.io|upbound\.io)$/.exec(ref.group) ?? [];
  if (!family) return [];
  return [
    [`${family}.${domain}/ProviderConfig`, undefined, textAt(object, "spec", "providerConfigRef", "name") ?? "default"],
  ];
}

function addReference(consumer: Resource, [kind, namespace, name]: Reference, { inventory, outside, needs }: Context) {
  const offers = name
    ? inventory.offersOf(kind, namespace, name, existenceSuffices(kind) ? "applied" : "ready")
    : undefined;
  if (!offers || !name) return;
  const { group, kind: kindName } = parseKindKey(kind);
  const wanted = makeRef(group, kindName, namespace, name, consumer.ref.cluster);
  if (!outside.bringsObject(wanted)) needs.push(need("object", consumer, "ready", offers, { wanted }));
}

function addNamespaceNeeds({ inventory, outside, needs }: Context): void {
  const lookUp = memoize((name: string) => {
    const offers = inventory.offersOf(KIND.namespace, undefined, name, "applied");
    const wanted = makeRef("", "Namespace", undefined, name, inventory.live.id);
    return offers && !outside.bringsObject(wanted)
      ? { offers, wanted, units: new Map(offers.map(({ resource }) => [resource.unit, resource])) }
      : undefined;
  });
  for (const consumer of inventory.resources) {
    const namespace = consumer.ref.namespace ? lookUp(consumer.ref.namespace) : undefined;
    // Both controllers put a unit's own Namespace first, so that need can never fail.
    const own = namespace?.units.get(consumer.unit);
    if (namespace && !(own && own.wave.step <= consumer.wave.step))
      needs.push(need("namespace", consumer, "apply", namespace.offers, { wanted: namespace.wanted }));
  }
}

function bindsOnFirstUse({ object }: Resource, { inventory }: Context): boolean {
  if (!object || textAt(object, "spec", "volumeName")) return false;
  const name = textAt(object, "spec", "storageClassName");
  const classes = [
    ...inventory.ofKind(KIND.storageClass).flatMap((resource) => resource.object ?? []),
    ...inventory.live.list(KIND.storageClass, ""),
  ];
  const chosen = classes.find(({ metadata }) =>
    name === undefined
      ? metadata.annotations?.["storageclass.kubernetes.io/is-default-class"] === "true"
      : metadata.name === name,
  );
  return chosen?.volumeBindingMode === "WaitForFirstConsumer";
}

function addInstallerNeeds({ inventory, providers, needs }: Context): void {
  const groups = inventory.ofKind(KIND.operatorGroup);
  for (const subscription of inventory.ofKind(KIND.subscription)) {
    const offers = nonEmpty(
      groups
        .filter(({ ref }) => ref.namespace === subscription.ref.namespace)
        .map((group) => offer(group, "applied", "OLM installs nothing in a namespace without one")),
    );
    if (offers) needs.push(need("object", subscription, "ready", offers));
  }
  for (const claim of inventory.ofKind(KIND.claim)) {
    const [storageClass] = inventory.named(
      KIND.storageClass,
      undefined,
      textAt(claim.object, "spec", "storageClassName") ?? "",
    );
    const provisioner = textAt(storageClass?.object, "provisioner");
    if (!provisioner) continue;
    const drivers = [...providers.catalogEntries].filter(([, entry]) =>
      entry.provisioners?.some((pattern) => matchesPattern(pattern, provisioner)),
    );
    const offers = nonEmpty(
      drivers.map(([driver]) => offer(driver, "ready", "it provisions the claim's class", "catalog")),
    );
    if (offers) needs.push(need("operator", claim, "ready", offers));
  }
}

/** Needs for single objects: Namespaces, and whatever a spec refers to by name. */
export function addObjectNeeds(context: Context): void {
  const { inventory, needs } = context;
  const users = new Map<Resource, Resource[]>();
  addNamespaceNeeds(context);
  addInstallerNeeds(context);
  for (const consumer of inventory.resources) {
    const { object, kind, ref } = consumer;
    if (!object || kind === KIND.configMap) continue;
    for (const reference of REFERENCES[kind]?.(object, ref.namespace) ?? providerConfigOf(consumer))
      addReference(consumer, reference, context);
    const template = podTemplateOf(consumer);
    if (!template || fieldsAt(object, "spec")?.replicas === 0) continue;
    addServiceNeeds(consumer, template, context);
    for (const [wanted, name] of requiredBy(template)) {
      addReference(consumer, [wanted, ref.namespace, name], context);
      if (wanted === KIND.claim)
        for (const claim of inventory.named(wanted, ref.namespace, name)) addTo(users, claim, consumer);
    }
  }
  for (const [claim, workloads] of users) {
    const offers = nonEmpty(
      workloads.map((workload) => offer(workload, "applied", "its storage class binds only when a Pod uses the claim")),
    );
    if (offers && bindsOnFirstUse(claim, context)) needs.push(need("first-pod", claim, "ready", offers));
  }
}
