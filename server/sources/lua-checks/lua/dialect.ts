/** Argo CD runs gopher-lua, a Lua 5.1. The engine here is 5.4, so the source is bridged token by token. */
import type { Token } from "./tokens";

const NEWER_OPERATORS = new Set(["//", "<<", ">>", "&", "|", "~"]);

/** The first piece of syntax that Lua 5.4 would take and Argo CD refuses. */
export function newerSyntaxIn(tokens: readonly Token[]): Token | undefined {
  const code = tokens.filter(({ type }) => type !== "blank");
  const startsAttribute = (at: number) =>
    /^<(const|close)>$/.test(`${code[at]?.text}${code[at + 1]?.text}${code[at + 2]?.text}`);
  return code.find(({ text }, at) => NEWER_OPERATORS.has(text) || (text === "<" && startsAttribute(at)));
}

function bridged({ type, text }: Token): string {
  // 5.4 writes 10/2 as "5.0". Passing each join through the prelude's object lets it write "5".
  if (text === "..") return " .. __join .. ";
  // 5.1 drops the backslash of an unknown escape.
  if (type === "quoted")
    return text.replace(/\\([^])/g, (all, next: string) => (/[abfnrtv\\"'\d\r\n]/.test(next) ? all : next));
  return text;
}

/** A chunk that takes its globals as an argument, with every line where it was. */
export function toChunk(tokens: readonly Token[]): string {
  return `local _ENV, __join = ...; ${tokens.map(bridged).join("")}`;
}
