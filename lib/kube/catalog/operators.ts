import entries from "./operators.json";

/** What is known of an operator whose chart or bundle cannot be opened. docs/catalog.md explains each field. */
export interface CatalogEntry {
  id: string;
  groups: string[];
  kinds?: string[];
  laterGroups?: string[];
  bundledGroups?: string[];
  sometimesBundledGroups?: Partial<Record<string, string>>;
  aggregatedGroups?: string[];
  charts?: string[];
  crdCharts?: string[];
  resourceCharts?: Partial<Record<string, string>>;
  chartsFrom?: Partial<Record<string, string>>;
  valuesUnder?: Partial<Record<string, string>>;
  packages?: string[];
  urls?: string[];
  images?: string[];
  chartCrds?: {
    byDefault: boolean;
    location?: string;
    switches?: Partial<Record<string, boolean>>;
    keptUnless?: string;
  };
  crdChartSwitches?: Partial<Record<string, boolean>>;
  makesCrds?: boolean;
  controllerless?: boolean;
  foundation?: boolean;
  podNetwork?: boolean;
  probes?: Partial<Record<string, string>>;
  webhook?: boolean | string[];
  webhookSwitch?: string;
  webhookAtRunTime?: boolean;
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
const isFrom = ({ chartsFrom }: CatalogEntry, chart: string, repository: string) =>
  repository.toLowerCase().includes(chartsFrom?.[chart] ?? "");

/** The operator that a chart installs, or installs the CRDs of. */
export function entryOfChart(chart: string, repository = ""): CatalogEntry | undefined {
  return CATALOG.find(
    (entry) => (entry.charts?.includes(chart) || entry.crdCharts?.includes(chart)) && isFrom(entry, chart, repository),
  );
}

/** The operator whose custom resource a chart holds. */
export function entryOfResourceChart(chart: string, repository = ""): CatalogEntry | undefined {
  return CATALOG.find((entry) => Object.hasOwn(entry.resourceCharts ?? {}, chart) && isFrom(entry, chart, repository));
}

export function entryOfPackage(name: string): CatalogEntry | undefined {
  return CATALOG.find((entry) => entry.packages?.includes(name));
}

/** A release manifest or a remote base in the operator's own repository. */
export function entryOfUrl(url: string): CatalogEntry | undefined {
  const path = `/${url.replace(/\.git\b|[?:#]/g, "/")}/`;
  return CATALOG.find((entry) => entry.urls?.some((fragment) => path.includes(`/${fragment}/`)));
}

const IMAGES = CATALOG.flatMap((entry) =>
  (entry.images ?? []).map((fragment) => ({
    entry,
    fragment,
    family: fragment.includes("/") ? `${fragment}-` : undefined,
  })),
);

/** Most images are no operator's, and one search tells so. */
const ANY_IMAGE = new RegExp(IMAGES.map(({ fragment }) => fragment).join("|"));

/** An image without its tag and digest. */
export const imageNameOf = (image: string) => image.replace(/@.*|:[^/]*$/g, "");

export function entryOfImage(image: string): CatalogEntry | undefined {
  if (!ANY_IMAGE.test(image)) return undefined;
  const path = imageNameOf(image);
  return IMAGES.find(({ fragment, family }) => path.endsWith(fragment) || (family && path.includes(family)))?.entry;
}

export function entriesServing(group: string, kind: string): CatalogEntry[] {
  return CATALOG.filter((entry) => entry.groups.includes(group) && (entry.kinds?.includes(kind) ?? true));
}
