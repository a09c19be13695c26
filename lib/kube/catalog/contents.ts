import semver from "semver";
import { flagAt } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import { entryOfChart, entryOfResourceChart, entryOfUrl, type CatalogEntry } from "./operators";

/** What an unread source would install. */
export interface Contents {
  entry: CatalogEntry;
  crds: boolean;
  operator: boolean;
  /** The kind of a custom resource that it holds, such as a Certificate for its webhook. */
  holds?: KindKey;
  guess: boolean;
}

const CERTIFICATE = "cert-manager.io/Certificate";

/** A boolean in a chart's values, by its dotted key. */
export function switchOf(entry: CatalogEntry, part: UnreadPart, key: string | undefined): boolean | undefined {
  if (!key) return undefined;
  const prefix = entry.valuesUnder?.[part.name];
  return flagAt(part.values, ...(prefix ? [prefix] : []), ...key.split("."));
}

function chartContents(entry: CatalogEntry, part: UnreadPart): Contents {
  const anyOn = (switches: Partial<Record<string, boolean>>) =>
    Object.entries(switches).some(([key, byDefault]) => switchOf(entry, part, key) ?? byDefault);
  if (!entry.charts?.includes(part.name)) {
    const crds = !entry.crdChartSwitches || anyOn(entry.crdChartSwitches) || Boolean(part.valuesIncomplete);
    return { entry, crds, operator: false, guess: !entry.verified };
  }
  const { byDefault = false, location, switches } = entry.chartCrds ?? {};
  const skipped = location === "crds" && part.skipsCrds;
  const switchedOn = switches ? anyOn(switches) : byDefault;
  // Values that cannot be read may hold the switch, and "no CRDs" would be an alarm built on nothing.
  const maybeOn = Boolean(switches && !switchedOn && part.valuesIncomplete);
  const usesCertManager =
    (switchOf(entry, part, entry.certManagerSwitch) ?? entry.needsCertManager ?? false) &&
    !switchOf(entry, part, entry.certManagerOffSwitch);
  return {
    entry,
    crds: !skipped && (switchedOn || maybeOn),
    operator: true,
    holds: usesCertManager ? CERTIFICATE : undefined,
    guess: !entry.verified || maybeOn,
  };
}

/** The API groups that an unread chart's values make it look for, leaving resources out where they are absent. */
export function groupsProbedBy(part: UnreadPart): string[] {
  const entry = contentsOf(part)?.entry;
  if (!entry?.probes) return [];
  return Object.entries(entry.probes).flatMap(([key, group]) => (group && switchOf(entry, part, key) ? group : []));
}

/** The groups that only some versions of a chart hold, unless the version that is asked for rules them out. */
export function groupsMaybeBundledIn(part: UnreadPart): string[] {
  const asked = semver.validRange(part.version) ?? "*";
  const ranges = Object.entries(contentsOf(part)?.entry.sometimesBundledGroups ?? {});
  return ranges.flatMap(([group, range = "*"]) => (semver.intersects(asked, range) ? group : []));
}

function resourceChartContents({ name, repository }: UnreadPart): Contents | undefined {
  const entry = entryOfResourceChart(name, repository);
  return entry && { entry, crds: false, operator: false, holds: entry.resourceCharts?.[name], guess: !entry.verified };
}

function urlContents(entry: CatalogEntry, url: string): Contents {
  const onlyCrds = /\bcrds?\b/.test(url) || Boolean(entry.controllerless);
  const holds = !onlyCrds && entry.needsCertManager ? CERTIFICATE : undefined;
  return { entry, crds: true, operator: !onlyCrds, holds, guess: !entry.verified };
}

export function contentsOf(part: UnreadPart): Contents | undefined {
  if (part.dataOnly || part.stale) return undefined;
  if (part.type === "chart") {
    const entry = entryOfChart(part.name, part.repository);
    return entry ? chartContents(entry, part) : resourceChartContents(part);
  }
  const entry = ["url", "git", "oci"].includes(part.type) ? entryOfUrl(part.name) : undefined;
  return entry && urlContents(entry, part.name);
}
