export interface Token {
  type: "blank" | "quoted" | "long-string" | "name" | "other";
  text: string;
  line: number;
}

const TOKEN = new RegExp(
  [
    String.raw`(?<blank>\s+|--\[(?<fence>=*)\[[^]*?(?:\]\k<fence>\]|$)|--.*)`,
    String.raw`(?<long>\[(?<level>=*)\[[^]*?(?:\]\k<level>\]|$))`,
    String.raw`(?<quoted>"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?)`,
    String.raw`(?<name>[A-Za-z_]\w*)`,
    String.raw`0[xX][\da-fA-F]+|\d+(?:\.\d*)?(?:[eE][+-]?\d+)?|\.\.\.?|[=~<>]=|//|<<|>>|[^]`,
  ].join("|"),
  "g",
);

function typeOf(groups: Record<string, string | undefined> = {}): Token["type"] {
  if (groups.blank) return "blank";
  if (groups.long) return "long-string";
  if (groups.quoted) return "quoted";
  return groups.name ? "name" : "other";
}

/** Splits Lua source without losing a character. Comments count as blank. */
export function tokenize(source: string): Token[] {
  let line = 1;
  return Array.from(source.matchAll(TOKEN), ({ 0: text, groups }) => {
    const token = { type: typeOf(groups), text, line };
    line += text.split("\n").length - 1;
    return token;
  });
}

/** The names and quoted strings in a script: the fields and values that it can ask about. */
export function wordsOf(tokens: readonly Token[]): { names: Set<string>; strings: Set<string> } {
  const texts = (wanted: Token["type"]) => tokens.filter(({ type }) => type === wanted).map(({ text }) => text);
  return { names: new Set(texts("name")), strings: new Set(texts("quoted").map((text) => text.slice(1, -1))) };
}
