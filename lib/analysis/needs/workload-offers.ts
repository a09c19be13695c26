import { groupsMaybeBundledIn } from "@/lib/kube/catalog/contents";
import { entryById, entryOfChart, entryOfImage, type CatalogEntry } from "@/lib/kube/catalog/operators";
import { addTo, groupBy } from "@/lib/base/collections";
import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { groupOfCrdName } from "@/lib/kube/crd";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import type { Resource, Unit } from "@/lib/model/unit";
import { apiOffers, type ApiOffer } from "./api-offer";
import type { Inventory } from "./inventory";
import { offer, type Confidence } from "./need";
import { containersOf, podTemplateOf, serviceAccountOf } from "./pod-template";

/** The rules bound to each service account, by `namespace/name`. */
function rulesByAccount(inventory: Inventory): Map<string, Fields[]> {
  const rules = new Map<string, Fields[]>();
  for (const { object, ref } of inventory.ofKind(KIND.clusterRoleBinding, KIND.roleBinding)) {
    const name = textAt(object, "roleRef", "name") ?? "";
    const [role] =
      textAt(object, "roleRef", "kind") === "Role"
        ? inventory.named(KIND.role, ref.namespace, name)
        : inventory.named(KIND.clusterRole, undefined, name);
    for (const subject of itemsAt(object, "subjects").filter(({ kind }) => kind === "ServiceAccount"))
      for (const rule of itemsAt(role?.object, "rules"))
        addTo(rules, `${textAt(subject, "namespace") ?? ref.namespace}/${textAt(subject, "name")}`, rule);
  }
  return rules;
}

/** Many workloads read or create another operator's resources. Only the owner writes their status or ships their CRD. */
function rbacOffers(workload: Resource, rules: readonly Fields[], crdsByGroup: Map<string, Resource[]>): ApiOffer[] {
  return rules.flatMap((rule) => {
    const may = (...verbs: string[]) => textsAt(rule, "verbs").some((verb) => verb === "*" || verbs.includes(verb));
    const resources = textsAt(rule, "resources");
    const groups = textsAt(rule, "apiGroups").filter((group) => group !== "*" && !isKubernetesGroup(group));
    return groups.flatMap((group) => {
      const crds = crdsByGroup.get(group) ?? [];
      const writesStatus = (plural: string) =>
        may("update", "patch") && resources.some((name) => name === `${plural}/status` || name === "*/status");
      const watches = (plural: string) => may("watch") && (resources.includes(plural) || resources.includes("*"));
      const served = crds.filter((crd) => {
        const plural = crd.ref.name.slice(0, crd.ref.name.indexOf("."));
        return writesStatus(plural) || (watches(plural) && (crd.unit === workload.unit || may("update", "patch")));
      });
      const kinds = served.flatMap((crd) => textAt(crd.object, "spec", "names", "kind") ?? []);
      const base = offer(workload, "ready", "its RBAC lets it reconcile this kind");
      if (kinds.length > 0) return apiOffers(base, "operator", [group], kinds);
      return served.length > 0 ||
        (crds.length === 0 && resources.some((name) => name.endsWith("/status")) && may("update", "patch"))
        ? apiOffers({ ...base, confidence: "guess" }, "operator", [group])
        : [];
    });
  });
}

function catalogOffers(workload: Resource, entry: CatalogEntry, evidence: string, confidence: Confidence): ApiOffer[] {
  const ready = offer(workload, "ready", evidence, confidence);
  const served = offer(workload, "served", evidence, confidence);
  return [
    ...apiOffers(ready, "operator", entry.groups, entry.kinds),
    ...apiOffers(served, "crd", entry.makesCrds ? entry.groups : [], entry.kinds),
    ...apiOffers(served, "crd", entry.laterGroups),
    ...apiOffers(ready, "crd", workload.inferred ? entry.aggregatedGroups : []),
  ];
}

function inferredOffers(resource: Resource): ApiOffer[] {
  const entry = resource.inferred && entryById(resource.inferred.operator);
  if (!entry || !resource.inferred) return [];
  const evidence = `the catalog lists this API for ${entry.id}`;
  const confidence = resource.inferred.guess ? "guess" : "catalog";
  if (resource.inferred.part === "operator") return catalogOffers(resource, entry, evidence, confidence);
  const applied = offer(resource, "applied", evidence, confidence);
  const maybe = offer(resource, "applied", `some versions of the ${entry.id} chart hold this API`, "guess");
  return [
    ...apiOffers(applied, "crd", entry.groups, entry.kinds),
    ...apiOffers(applied, "crd", entry.bundledGroups),
    ...apiOffers(maybe, "crd", groupsMaybeBundledIn(resource.inferred.from)),
  ];
}

/** The catalog entry of each workload: by its image, or by its chart where no image of that unit tells. */
export function catalogWorkloads(inventory: Inventory): Map<Resource, CatalogEntry> {
  const entries = new Map<Resource, CatalogEntry>();
  const byUnit: Map<Unit, Resource[]> = groupBy(inventory.ofKind(...SERVER_KINDS), (workload) => workload.unit);
  for (const workloads of byUnit.values()) {
    for (const workload of workloads) {
      const entry = workload.inferred
        ? entryById(workload.inferred.operator)
        : containersOf(podTemplateOf(workload))
            .map((container) => entryOfImage(textAt(container, "image") ?? ""))
            .find(Boolean);
      if (entry) entries.set(workload, entry);
    }
    if (workloads.some((workload) => entries.has(workload))) continue;
    for (const workload of workloads) {
      const entry = workload.chart ? entryOfChart(workload.chart) : undefined;
      if (entry) entries.set(workload, entry);
    }
  }
  return entries;
}

/** The APIs that workloads serve, and that the catalog's stand-ins bring. */
export function workloadOffers(inventory: Inventory, entries: ReadonlyMap<Resource, CatalogEntry>): ApiOffer[] {
  const rules = rulesByAccount(inventory);
  const crds = inventory.ofKind(KIND.crd);
  const crdsByGroup = groupBy(
    crds.filter((crd) => !crd.inferred),
    (crd) => groupOfCrdName(crd.ref.name),
  );
  const fromWorkloads = inventory.ofKind(...SERVER_KINDS).flatMap((workload) => {
    if (workload.inferred) return inferredOffers(workload);
    const entry = entries.get(workload);
    if (entry)
      return catalogOffers(
        workload,
        entry,
        `the catalog knows it as part of ${entry.id}`,
        entry.verified ? "catalog" : "guess",
      );
    const bound =
      rules.size > 0 ? rules.get(`${workload.ref.namespace}/${serviceAccountOf(podTemplateOf(workload))}`) : undefined;
    return bound ? rbacOffers(workload, bound, crdsByGroup) : [];
  });
  return [...fromWorkloads, ...crds.flatMap(inferredOffers)];
}
