const literal = (character: string) => character.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

function characterClass(body: string): string {
  const negated = body.startsWith("!");
  return `[${negated ? "^" : ""}${body.slice(negated ? 1 : 0).replace(/[\^[]/g, "\\$&")}]`;
}

function compile(pattern: string): RegExp | undefined {
  let depth = 0;
  let source = "";
  for (const [token] of pattern.matchAll(/\\.|\[[^\]]*\]|\*+|./gs)) {
    if (token === "[") return undefined;
    if (token.startsWith("\\")) source += literal(token.slice(1));
    else if (token.startsWith("[")) source += characterClass(token.slice(1, -1));
    else if (token.startsWith("*")) source += ".*";
    else if (token === "?") source += ".";
    else if (token === "{") [source, depth] = [`${source}(?:`, depth + 1];
    else if (token === "}" && depth > 0) [source, depth] = [`${source})`, depth - 1];
    else source += token === "," && depth > 0 ? "|" : literal(token);
  }
  try {
    return new RegExp(`^${source}${")".repeat(depth)}$`, "s");
  } catch {
    return undefined;
  }
}

const compiled = new Map<string, RegExp | undefined>();

export function isGlob(pattern: string): boolean {
  return /[*?[{\\]/.test(pattern);
}

/** Argo CD's wildcards: `*` crosses dots and slashes; `?`, `[a-z]`, `[!a]` and `{a,b}` work. A bad one never matches. */
export function matchesGlob(pattern: string, text: string): boolean {
  if (!isGlob(pattern)) return pattern === text;
  if (!compiled.has(pattern)) compiled.set(pattern, compile(pattern));
  return compiled.get(pattern)?.test(text) ?? false;
}
