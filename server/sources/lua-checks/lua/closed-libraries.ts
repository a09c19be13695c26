import type { Token } from "./tokens";

/** A call into a library that the script cannot have. */
export interface ClosedUse {
  /** "string.match", "io.open". */
  name: string;
  line: number;
  /** `argocd` opens it with `useOpenLibs`. The `sandbox` never does. */
  closedBy: "argocd" | "sandbox";
}

const OPENED_ON_REQUEST = new Set(["string", "math", "os", "coroutine"]);
const NEVER_OPENED = new Set(["io", "debug", "channel"]);
const ABSENT_FUNCTIONS = new Set(["dofile", "loadfile", "getfenv", "setfenv"]);
const SAFE_OS = new Set(["time", "date"]);
const HARMLESS_OS = new Set([...SAFE_OS, "clock", "difftime"]);
const STRING_METHODS = new Set("byte find format gmatch gsub len lower match rep reverse sub upper".split(" "));

function closerOf(library: string, member: string, isLocal: boolean): ClosedUse["closedBy"] | undefined {
  if (NEVER_OPENED.has(library)) return "sandbox";
  if (library === "os" && !HARMLESS_OS.has(member)) return "sandbox";
  if (library === "os" && isLocal && SAFE_OS.has(member)) return undefined;
  return OPENED_ON_REQUEST.has(library) ? "argocd" : undefined;
}

/** Read from the source, because probes do not reach every branch. */
export function firstClosedUse(tokens: readonly Token[], openLibs: boolean): ClosedUse | undefined {
  const code = tokens.filter(({ type }) => type !== "blank");
  const text = (at: number) => code[at]?.text ?? "";
  const isMember = (at: number) => text(at - 1) === "." || text(at - 1) === ":";
  const required = new Set<string>();
  const declared = new Set<string>();
  code.forEach((token, at) => {
    if (token.type !== "name") return;
    if (text(at + 1) === "=" && text(at + 2) === "require") required.add(token.text);
    else if (!isMember(at) && ["=", ",", ")", "in"].includes(text(at + 1))) declared.add(token.text);
    else if (text(at - 1) === "function" || text(at - 3) === "function") declared.add(token.text);
  });

  for (const [at, { type, text: word, line }] of code.entries()) {
    if (type !== "name" || declared.has(word)) continue;
    let use: Pick<ClosedUse, "name"> & Partial<ClosedUse> = { name: word };
    if (text(at - 1) === ":" && STRING_METHODS.has(word)) use = { name: `string.${word}`, closedBy: "argocd" };
    else if (isMember(at)) continue;
    else if (ABSENT_FUNCTIONS.has(word) && text(at + 1) === "(") use.closedBy = "sandbox";
    else if (text(at + 1) === ".")
      use = { name: `${word}.${text(at + 2)}`, closedBy: closerOf(word, text(at + 2), required.has(word)) };
    if (use.closedBy === "sandbox" || (use.closedBy && !openLibs))
      return { name: use.name, line, closedBy: use.closedBy };
  }
  return undefined;
}
