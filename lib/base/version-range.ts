/** Version ranges as Helm, Argo CD and Flux read them: by the rules of Masterminds/semver, which are not npm's. */
import type { SemVer } from "semver";
import parse from "semver/functions/parse";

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
  return parse(`${Number(major)}.${Number(minor)}.${Number(patch)}${prerelease}`);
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

function parseVersion(text: string): SemVer | null {
  const match = VERSION.exec(text);
  return match && versionOf(match.slice(1, 4), match[4]);
}

function fits(version: SemVer, alternatives: readonly Term[][]): boolean {
  return alternatives.some(
    (terms) =>
      (version.prerelease.length === 0 || terms.some(({ bound }) => bound.prerelease.length > 0)) &&
      terms.every((term) => meets(version, term)),
  );
}

/** Undefined if either text cannot be read. */
export function isInRange(version: string, range: string): boolean | undefined {
  const [parsed, alternatives] = [parseVersion(version), parseRange(range)];
  return parsed && alternatives.length > 0 ? fits(parsed, alternatives) : undefined;
}

/** The version itself if it is listed, else the newest in that range. */
export function newestMatching(versions: readonly string[], wanted: string): string | undefined {
  if (versions.includes(wanted)) return wanted;
  const alternatives = parseRange(wanted);
  const fitting = versions.flatMap((text) => {
    const version = parseVersion(text);
    return version && fits(version, alternatives) ? [{ text, version }] : [];
  });
  return fitting.sort((a, b) => b.version.compare(a.version))[0]?.text;
}

export function isExactVersion(version: string): boolean {
  return parse(version) !== null;
}
