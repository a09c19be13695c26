/* A dump is often a copy of a terminal, with prompts and warnings among the objects. */
import { stripVTControlCharacters } from "node:util";

const PROMPTS = [
  String.raw`[$%>❯➜λ](?: |$)`,
  String.raw`PS [^>\n]*>`,
  String.raw`[A-Z]:\\[^>\n]*>`,
  String.raw`(?:\([^)\n]*\) ?)?\[?[\w.-]+@[\w.-]+[: ][^\n]*?[$#%](?: |$)`,
];
const MESSAGES = [
  String.raw`(?:warning|error|info|note|bash|zsh|sh):`,
  String.raw`[IWEF]\d{4} \d\d:\d\d:\d\d`,
  "Error from server",
  "No resources found",
  "Unable to connect",
  "The connection to the server",
];

/** A prompt with its continued lines, or a message of kubectl. Standard error can put one inside an object. */
const KNOWN_NOISE = new RegExp(
  String.raw`^(?:(?:${PROMPTS.join("|")})(?:[^\n]*\\\n)*|(?:${MESSAGES.join("|")}))[^\n]*`,
  "gim",
);

const onlyLineBreaks = (text: string) => text.replace(/[^\n]/g, "");

function unindented(text: string): string {
  const indent = /^( *)[^\s#]/m.exec(text)?.[1];
  return indent ? text.replace(new RegExp(`^${indent}`, "gm"), "") : text;
}

/** The text without what the terminal added. Every line keeps its number. */
export function withoutTerminalNoise(text: string): string {
  const plain = text.includes("\u001B") ? stripVTControlCharacters(text) : text;
  // Files that were joined each bring their own byte order mark.
  return unindented(
    plain
      .replace(/\r\n?/g, "\n")
      .replace(/^\uFEFF/gm, "")
      .replace(KNOWN_NOISE, onlyLineBreaks),
  );
}
