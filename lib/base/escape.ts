/* Names and messages come from manifests and clusters. Each function here keeps them text in one medium. */

// Control characters but the tab and the line feed, and the marks that reorder or hide text.
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u200e\u200f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** What the runners of GitHub Actions and Azure Pipelines take for a command in a job's log. */
const LOG_COMMAND = /:(?=:[a-z])(?<=^\s*:)|#(?=#(?:vso)?\[)/gim;

/** Makes text safe on a terminal and in the log of a CI job. Line breaks stay. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, "\ufffd").replace(LOG_COMMAND, "$& ");
}

/** JSON that reads back the same, and is as safe to print. */
export function printableJson(value: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(UNPRINTABLE, escaped).replace(LOG_COMMAND, escaped);
}

export function oneLine(text: string): string {
  return printable(text)
    .split("\n")
    .map((line) => line.trim())
    .join(" ");
}

/**
 * Escapes text for a paragraph, a heading or a table cell. A word joiner keeps GitHub from linking or notifying
 * anyone.
 */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&$#]/g, "\\$&")
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2")
    .replace(/@|#(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi, "$&&#8288;");
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

export function markdownCode(text: string): string {
  const content = oneLine(text);
  const fence = fenceFor(content, 1);
  return fence.length > 1 ? `${fence} ${content} ${fence}` : `${fence}${content}${fence}`;
}

export function markdownBlock(text: string, language = ""): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${printable(text)}\n${fence}`;
}

/** The cells are Markdown already, and hold no code spans: a bar inside one would end its cell. */
export function markdownTable(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Escapes text for a quoted Mermaid label. All but plain words becomes an entity. */
export function mermaidText(text: string): string {
  return oneLine(text).replace(/[^\p{L}\p{N} .,()/_-]/gu, (character) => `#${character.codePointAt(0)};`);
}

export function xmlText(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
