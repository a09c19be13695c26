import { RE2JS } from "re2js";
import { int, takes, text, withMust, type TemplateFunctions } from "./signature";
import { fail, unsupported } from "./template-error";
import { checkSize, NIL_LIST } from "./values";

function compiled(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
}

/** Matches with RE2, as Go does, so the time is linear in the text. */
function matchesOf(pattern: string, source: string) {
  checkSize((pattern.length * source.length) / 10);
  const matcher = (compiled(pattern) ?? fail("the regular expression is malformed")).matcher(source);
  const matches: { start: number; end: number; groups: string[] }[] = [];
  while (matcher.find()) {
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, index) => matcher.group(index) ?? "");
    const touchesLast = groups[0] === "" && matches.at(-1)?.end === matcher.start();
    if (!touchesLast) matches.push({ start: matcher.start(), end: matcher.end(), groups });
    checkSize((matches.length * source.length) / 100);
  }
  return matches;
}

function replaceMatches(pattern: string, source: string, replace: (groups: string[]) => string): string {
  let result = "";
  let position = 0;
  for (const { start, end, groups } of matchesOf(pattern, source)) {
    checkSize((result += source.slice(position, start) + replace(groups)).length);
    position = end;
  }
  return result + source.slice(position);
}

function replaceAll(pattern: string, source: string, replacement: string): string {
  return replaceMatches(pattern, source, (groups) => {
    checkSize((replacement.split("$").length - 1) * (groups[0]?.length ?? 0));
    return replacement.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
      const name = braced ?? bare;
      if (name === undefined) return "$";
      if (pattern.includes(`<${name}>`)) unsupported("a named group");
      return /^(0|[1-9]\d*)$/.test(name) ? (groups[Number(name)] ?? "") : "";
    });
  });
}

/** Splits into at most `count` pieces, if that is not negative. An empty match at either end makes none. */
function split(pattern: string, source: string, count: number): string[] | unknown[] {
  const cuts = matchesOf(pattern, source).filter(({ start, end }) => end > 0 && start < source.length);
  if (count === 0) return NIL_LIST;
  if (pattern === "" && source === "") return [];
  const used = count > 0 ? cuts.slice(0, count - 1) : cuts;
  return [...used, undefined].map((cut, index) => source.slice(used[index - 1]?.end, cut?.start));
}

function findAll(pattern: string, source: string, count: number): unknown[] {
  const found = matchesOf(pattern, source).slice(0, count < 0 ? undefined : count);
  return found.length > 0 ? found.map(({ groups }) => groups[0]) : NIL_LIST;
}

const isMatch = (pattern: string, source: string) => matchesOf(pattern, source).length > 0;

export const REGEX_FUNCTIONS: TemplateFunctions = {
  ...withMust({
    regexFind: takes([text, text], (pattern, source) => matchesOf(pattern, source)[0]?.groups[0] ?? ""),
    regexFindAll: takes([text, text, int], findAll),
    regexSplit: takes([text, text, int], split),
    regexReplaceAll: takes([text, text, text], replaceAll),
    regexReplaceAllLiteral: takes([text, text, text], (pattern, source, by) =>
      replaceMatches(pattern, source, () => by),
    ),
  }),
  mustRegexMatch: takes([text, text], isMatch),
  regexMatch: takes([text, text], (pattern, source) => compiled(pattern) !== undefined && isMatch(pattern, source)),
  regexQuoteMeta: takes([text], (source) => source.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")),
};
