/** Version ranges as Helm, Argo CD and Flux read them: by the rules of Masterminds/semver, which are not npm's. */
import semver, { type SemVer } from "semver";

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[\da-z.-]+)?(\+[\da-z.-]+)?$/i;
const TERM =
  /^(!=|>=|=>|<=|=<|~>|[=><~^]?)v?(\d+|[x*])(?:\.(\d+|[x*]))?(?:\.(\d+|[x*]))?(-[\da-z.-]+)?(\+[\da-z.-]+)?$/i;
const LONGEST_RANGE = 512;

interface Term {
  operator: string;
  bound: SemVer;
  /** How many of major, minor and patch are numbers. */
  given: number;
}

function versionOf([major = "0", minor = "0", patch = "0"]: (string | undefined)[], prerelease = ""): SemVer | null {
  return semver.parse(`${Number(major)}.${Number(minor)}.${Number(patch)}${prerelease}`);
}

function parseTerm(text: string): Term | undefined {
  const [, operator, major, minor, patch, prerelease] = TERM.exec(text) ?? [];
  const given = [major, minor, patch, undefined].findIndex((part) => !/^\d/.test(part ?? ""));
  const bound = versionOf([major, minor, patch].slice(0, given), prerelease);
  return operator !== undefined && bound ? { operator, bound, given } : undefined;
}

function meets(version: SemVer, { operator, bound, given }: Term): boolean {
  const order = version.compare(bound);
  const parts = (["major", "minor", "patch"] as const).map((part) => [version[part], bound[part]]);
  const agrees = (count: number) => parts.slice(0, count).every(([own, wanted]) => own === wanted);
  const isShort = given === 1 || given === 2;
  const isAbove = order > 0 && !(isShort && agrees(given));
  const isZero = !isShort && bound.major + bound.minor + bound.patch === 0;
  const isNear = order >= 0 && (isZero || agrees(Math.min(given, 2)));
  switch (operator) {
    case ">":
      return isAbove;
    case "<":
      return order < 0;
    case ">=":
    case "=>":
      return order >= 0;
    case "<=":
    case "=<":
      return given === 0 ? agrees(2) : !isAbove;
    case "!=":
      return isShort ? !agrees(given) || (given === 2 && version.comparePre(bound) !== 0) : order !== 0;
    case "~":
    case "~>":
      return isNear;
    case "^":
      return order >= 0 && agrees(bound.major > 0 || given === 1 ? 1 : bound.minor > 0 || given === 2 ? 2 : 3);
    default:
      return given === 3 ? order === 0 : isNear;
  }
}

/** The alternatives, each with the terms that must all hold. None if it is no range. */
function parseRange(range: string): Term[][] {
  if (range.length > LONGEST_RANGE) return [];
  const alternatives = range.split("||").map((alternative) =>
    alternative
      .replace(/([^\s,]+)\s+-\s+([^\s,]+)/g, ">=$1 <=$2")
      .replace(/([=><~^])\s+/g, "$1")
      .trim()
      .split(/[\s,]+/)
      .map(parseTerm),
  );
  return alternatives.every((terms): terms is Term[] => !terms.includes(undefined)) ? alternatives : [];
}

/** The version itself if it is listed, else the newest in that range. */
export function newestMatching(versions: readonly string[], wanted: string): string | undefined {
  if (versions.includes(wanted)) return wanted;
  const alternatives = parseRange(wanted);
  const fits = (version: SemVer, terms: Term[]) =>
    (version.prerelease.length === 0 || terms.some(({ bound }) => bound.prerelease.length > 0)) &&
    terms.every((term) => meets(version, term));
  const fitting = versions.flatMap((text) => {
    const match = VERSION.exec(text);
    const version = match && versionOf(match.slice(1, 4), match[4]);
    return version && alternatives.some((terms) => fits(version, terms)) ? [{ text, version }] : [];
  });
  return fitting.sort((a, b) => b.version.compare(a.version))[0]?.text;
}

export function isExactVersion(version: string): boolean {
  return semver.valid(version) !== null;
}
