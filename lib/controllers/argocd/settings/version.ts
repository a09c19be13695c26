import type { ArgoVersion } from "./model";

/** Reads "3.1", "v3.1.4" and "v3.1.4+abc". */
export function parseArgoVersion(text = ""): ArgoVersion | undefined {
  const [, major, minor] = /^v?(\d{1,2})\.(\d{1,3})(?:$|[.+-])/.exec(text) ?? [];
  return major && minor ? { major: Number(major), minor: Number(minor) } : undefined;
}

/** Distributions tag their images 1.x, by a numbering of their own. */
export function versionOfTag(tag?: string): ArgoVersion | undefined {
  const version = parseArgoVersion(tag);
  return version && version.major >= 2 ? version : undefined;
}

export function versionOfImage(image: string): ArgoVersion | undefined {
  return versionOfTag(/argo-?cd[\w-]*:([^@/]+)(?:@|$)/.exec(image)?.[1]);
}

/** The version in the address of the install manifests, or of a remote base with a `ref`. */
export function versionOfUrl(url: string): ArgoVersion | undefined {
  return versionOfTag(/argoproj\/argo-cd\b.*?[/=](v\d+\.\d+[\w.-]*)/.exec(url)?.[1]);
}

/** The first release of the argo-cd chart that ships each minor release of Argo CD. */
const CHART_RELEASES = [
  ["5.20.0", "2.6"],
  ["5.30.0", "2.7"],
  ["5.43.0", "2.8"],
  ["5.51.0", "2.9"],
  ["5.55.0", "2.10"],
  ["6.8.0", "2.11"],
  ["7.4.0", "2.12"],
  ["7.7.0", "2.13"],
  ["7.8.0", "2.14"],
  ["8.0.0", "3.0"],
  ["8.3.0", "3.1"],
  ["9.1.0", "3.2"],
  ["9.4.0", "3.3"],
  ["9.5.12", "3.4"],
] as const;
const LAST_KNOWN_CHART = "10.1.1";

/** Only an exact version of the chart tells; a range does not. */
export function versionOfChart(chartVersion = ""): ArgoVersion | undefined {
  const isFrom = (release: string) => chartVersion.localeCompare(release, "en", { numeric: true });
  if (!/^\d+\.\d+\.\d+$/.test(chartVersion) || isFrom(LAST_KNOWN_CHART) > 0) return undefined;
  return parseArgoVersion(CHART_RELEASES.findLast(([release]) => isFrom(release) >= 0)?.[1]);
}
