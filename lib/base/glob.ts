import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";

/** Whether `*` stops at a slash, as in a shell, or crosses it. */
type Reach = "folder" | "anywhere";

const LONGEST_GLOB = 1000;
const compiled = new LRUCache<string, RE2JS | false>({ max: 2000 });

function toExpression(glob: string, reach: Reach): string {
  const any = reach === "folder" ? "[^/]" : ".";
  let braces = 0;
  return glob.replace(
    /\\(.)|\*\*\/?|\[([!^]?)([^\]]+)\]|[^\w/]/gs,
    (token, escaped?: string, not?: string, set?: string) => {
      if (escaped !== undefined) return RE2JS.quote(escaped);
      if (set !== undefined) return `[${not ? "^" : ""}${set.replace(/[[\\]/g, "\\$&")}]`;
      if (token === "**/") return reach === "folder" ? "(?:.*/)?" : ".*/";
      if (token === "**") return ".*";
      if (token === "*" || token === "?") return token === "*" ? `${any}*` : any;
      if (token === "{" || (token === "}" && braces > 0)) {
        braces += token === "{" ? 1 : -1;
        return token === "{" ? "(?:" : ")";
      }
      return token === "," && braces > 0 ? "|" : RE2JS.quote(token);
    },
  );
}

function compile(glob: string, reach: Reach): RE2JS | undefined {
  if (glob.length > LONGEST_GLOB) return undefined;
  try {
    return RE2JS.compile(toExpression(glob, reach), RE2JS.DOTALL);
  } catch {
    return undefined;
  }
}

/** Matching is linear in the text, since globs come from users. A malformed glob matches nothing. */
export function matchesGlob(glob: string, text: string, reach: Reach): boolean {
  const literalStart = /^[^*?[{\\]*/.exec(glob)?.[0] ?? "";
  if (literalStart === glob || !text.startsWith(literalStart)) return glob === text;
  const key = `${reach} ${glob}`;
  let expression = compiled.get(key);
  if (expression === undefined) compiled.set(key, (expression = compile(glob, reach) ?? false));
  return expression && expression.matches(text);
}
