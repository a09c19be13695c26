import semver from "semver";

/** The version itself if it is listed, else the newest in that range. Ranges may use commas, as Helm's do. */
export function newestMatching(versions: readonly string[], wanted: string): string | undefined {
  if (versions.includes(wanted)) return wanted;
  const range = semver.validRange(wanted.replaceAll(",", " "));
  return (range !== null && semver.maxSatisfying(versions, range)) || undefined;
}

export function isExactVersion(version: string): boolean {
  return semver.valid(version) !== null;
}
