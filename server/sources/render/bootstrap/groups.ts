import { contentsOf } from "@/lib/kube/catalog/contents";
import { entryOfChart, entryOfUrl, type CatalogEntry } from "@/lib/kube/catalog/operators";
import { textAt } from "@/lib/model/kube";
import type { RenderedUnit } from "@/lib/model/rendering";
import { baseName } from "@/server/base/files/tree";

function groupsOfEntry(entry: CatalogEntry | undefined): string[] {
  return entry ? [...entry.groups, ...(entry.bundledGroups ?? [])] : [];
}

/** `chart` is written as on a command line: `jetstack/cert-manager`, or a URL. */
export function groupsOfChart(chart: string): string[] {
  return groupsOfEntry(entryOfChart(baseName(chart), chart));
}

export function groupsOfUrls(text: string): string[] {
  return (text.match(/https:\/\/[^\s"']+/g) ?? []).flatMap((url) => entryOfUrl(url)?.groups ?? []);
}

/** What a unit's contents would provide if they were applied by hand first. */
export function groupsOfUnit({ manifests, unread }: RenderedUnit): string[] {
  const crds = manifests.filter(({ object }) => object.kind === "CustomResourceDefinition");
  const known = unread.flatMap((part) => contentsOf(part) ?? []).filter(({ crds, operator }) => crds || operator);
  return [
    ...crds.flatMap(({ object }) => textAt(object, "spec", "group") ?? []),
    ...known.flatMap(({ entry }) => groupsOfEntry(entry)),
  ];
}
