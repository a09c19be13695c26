import entries from "./operators.json";

/** What is known of an operator whose chart or bundle cannot be opened. docs/catalog.md explains each field. */
export interface CatalogEntry {
  id: string;
  groups: string[];
  kinds?: string[];
  laterGroups?: string[];
  bundledGroups?: string[];
  aggregatedGroups?: string[];
  charts?: string[];
  crdCharts?: string[];
  chartsFrom?: Partial<Record<string, string>>;
  valuesUnder?: Partial<Record<string, string>>;
  packages?: string[];
  urls?: string[];
  images?: string[];
  chartCrds?: { byDefault: boolean; location?: string; switches?: Partial<Record<string, boolean>> };
  crdChartSwitches?: Partial<Record<string, boolean>>;
  makesCrds?: boolean;
  controllerless?: boolean;
  webhook?: boolean | string[];
  webhookSwitch?: string;
  needsCertManager?: boolean;
  certManagerSwitch?: string;
  certManagerOffSwitch?: string;
  storageClasses?: string[];
  provisioners?: string[];
  verified: boolean;
  sources?: string[];
}

export const CATALOG: readonly CatalogEntry[] = entries;

export function entryById(id: string): CatalogEntry | undefined {
  return CATALOG.find((entry) => entry.id === id);
}

/** A generic chart name counts only when it comes from the operator's own repository. */
export function entryOfChart(chart: string, repository = ""): CatalogEntry | undefined {
  return CATALOG.find(
    (entry) =>
      (entry.charts?.includes(chart) || entry.crdCharts?.includes(chart)) &&
      repository.includes(entry.chartsFrom?.[chart] ?? ""),
  );
}

export function entryOfPackage(name: string): CatalogEntry | undefined {
  return CATALOG.find((entry) => entry.packages?.includes(name));
}

/** A release manifest or a remote base in the operator's own repository. */
export function entryOfUrl(url: string): CatalogEntry | undefined {
  const path = `/${url.replace(/\.git\b|[?:#]/g, "/")}/`;
  return CATALOG.find((entry) => entry.urls?.some((fragment) => path.includes(`/${fragment}/`)));
}

const byImage = new Map<string, CatalogEntry | undefined>();
const MOST_REMEMBERED_IMAGES = 10_000;

export function entryOfImage(image: string): CatalogEntry | undefined {
  if (byImage.has(image)) return byImage.get(image);
  const path = image.replace(/@.*|:[^/]*$/g, "");
  const names = (fragment: string) =>
    path.endsWith(fragment) || (fragment.includes("/") && path.includes(`${fragment}-`));
  const found = CATALOG.find((entry) => entry.images?.some(names));
  if (byImage.size >= MOST_REMEMBERED_IMAGES) byImage.clear();
  byImage.set(image, found);
  return found;
}

export function entriesServing(group: string, kind: string): CatalogEntry[] {
  return CATALOG.filter((entry) => entry.groups.includes(group) && (entry.kinds?.includes(kind) ?? true));
}
