import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import { PACKAGE_KINDS, packageNameOf } from "./package-offers";
import type { Webhook } from "./webhooks";

/** Whatever serves an API group: a workload, a package, or the catalog's stand-in for a chart. */
export interface Operator {
  name: string;
  groups: string[];
}

export function operatorsOf({ inventory, providers }: Context, webhooks: readonly Webhook[]): Map<Resource, Operator> {
  const operators = new Map<Resource, Operator>();
  const add = (resource: Resource, name: string) =>
    operators.get(resource) ?? operators.set(resource, { name, groups: [] }).get(resource);
  for (const resource of inventory.ofKind(...PACKAGE_KINDS)) add(resource, packageNameOf(resource));
  for (const [workload, entry] of providers.catalogEntries) add(workload, entry.id);
  for (const { resource } of webhooks.flatMap(({ servers }) => servers)) add(resource, resource.ref.name);
  for (const { resource, provides, group } of providers.all) {
    const groups = provides === "operator" ? add(resource, resource.ref.name)?.groups : undefined;
    if (groups && !groups.includes(group)) groups.push(group);
  }
  return operators;
}
