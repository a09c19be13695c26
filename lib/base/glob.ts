import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";

/**
 * The matchers that the controllers use, each with its own syntax.
 *
 * - `path.Match`: Go's. `*` stops at a slash, and so does `**`.
 * - `doublestar`: `*` stops at a slash, `**` as a whole name is any number of folders, and `{a,b}` is either.
 * - `gobwas`: `*` crosses slashes, and it has braces too.
 * - `gobwas/`: the same with a slash as its separator, which only `**` crosses.
 * - `pathspec`: Git's. `*` crosses slashes, and braces are plain text.
 */
export type GlobDialect = "path.Match" | "doublestar" | "gobwas" | "gobwas/" | "pathspec";

const GOBWAS_SET = String.raw`(!|(?!!))(.-.|(?!.-)(?:\\.|[^\\\]])+)`;

/** `set` is what may stand between brackets: the negation, then the members. `folders` is where `**` is special. */
const DIALECTS: Record<GlobDialect, { any: string; hasBraces: boolean; set: string; folders?: string }> = {
  "path.Match": {
    any: "[^/]",
    hasBraces: false,
    set: String.raw`(\^|(?!\^))((?:(?:\\.|[^\\\]-])(?:-(?:\\.|[^\\\]-]))?)+)`,
  },
  doublestar: {
    any: "[^/]",
    hasBraces: true,
    set: String.raw`([!^]|(?![!^]))((?:\\.|[^\\\]])+)`,
    folders: String.raw`(?<![^/])\*\*(?:/|$)|/\*\*$`,
  },
  gobwas: { any: ".", hasBraces: true, set: GOBWAS_SET },
  "gobwas/": { any: "[^/]", hasBraces: true, set: GOBWAS_SET, folders: String.raw`\*\*` },
  pathspec: { any: ".", hasBraces: false, set: String.raw`([!^]|(?![!^]))((?:\\.|[^\\])(?:\\.|[^\\\]])*)` },
};

const LONGEST_GLOB = 1000;
const NOTHING = String.raw`[^\x00-\x{10FFFF}]`;
const compiled = new LRUCache<string, RE2JS | false>({ max: 2000 });

const literal = (character: string) => `\\x{${character.codePointAt(0)?.toString(16)}}`;

function setExpression(members: string, isNegated: boolean): string {
  const ranges = members.replace(/\\?(.)(?:-\\?(.))?/gsu, (_, from: string, to: string = from) =>
    from <= to ? `${literal(from)}-${literal(to)}` : "",
  );
  return ranges ? `[${isNegated ? "^" : ""}${ranges}]` : isNegated ? "." : NOTHING;
}

function toExpression(glob: string, dialect: GlobDialect): string {
  const { any, hasBraces, set, folders = "(?!)" } = DIALECTS[dialect];
  let braces = 0;
  const expression = glob.replace(
    new RegExp(String.raw`${folders}|\\(.)|\[${set}\]|[^\w/]`, "gsu"),
    (token, escaped?: string, not?: string, members?: string) => {
      if (escaped !== undefined) return literal(escaped);
      if (members !== undefined) return setExpression(members, Boolean(not));
      if (token.includes("**")) return token === "**" ? ".*" : token === "**/" ? "(?:.*/)?" : "(?:/.*)?";
      if (token === "*" || token === "?") return token === "*" ? `${any}*` : any;
      if (token === "[" || token === "\\") return NOTHING;
      if (hasBraces && (token === "{" || (token === "}" && braces > 0))) {
        braces += token === "{" ? 1 : -1;
        return token === "{" ? "(?:" : ")";
      }
      return token === "," && braces > 0 ? "|" : literal(token);
    },
  );
  // For gobwas, the end of a pattern closes its braces.
  return expression + (dialect.startsWith("gobwas") ? ")".repeat(braces) : "");
}

function compile(glob: string, dialect: GlobDialect): RE2JS | undefined {
  if (glob.length > LONGEST_GLOB) return undefined;
  try {
    return RE2JS.compile(toExpression(glob, dialect), RE2JS.DOTALL);
  } catch {
    return undefined;
  }
}

/** Matching is linear in the text, since globs come from users. A malformed glob matches nothing. */
export function matchesGlob(glob: string, text: string, dialect: GlobDialect): boolean {
  // Git first takes a pathspec as the plain name of a file or a folder.
  if (dialect === "pathspec" && `${text}/`.startsWith(glob.endsWith("/") ? glob : `${glob}/`)) return true;
  const literalStart = /^[^*?[{\\]*/.exec(glob)?.[0] ?? "";
  if (literalStart === glob || !`${text}/`.startsWith(literalStart)) return glob === text;
  const key = `${dialect} ${glob}`;
  let expression = compiled.get(key);
  if (expression === undefined) compiled.set(key, (expression = compile(glob, dialect) ?? false));
  return expression && expression.matches(text);
}
