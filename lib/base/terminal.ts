import { oneLine } from "./escape";

/** What the output goes to. A pipe has no colour and no width. */
export interface Terminal {
  colour: boolean;
  width?: number;
}

const CODES = { error: "1;31", warning: "1;33", note: "1;36", good: "32", bold: "1", dim: "2" };

export type Ink = keyof typeof CODES;

export function paint(terminal: Terminal, ink: Ink, text: string): string {
  return terminal.colour ? `\x1b[${CODES[ink]}m${text}\x1b[0m` : text;
}

/** Breaks between words so that the lines fit after `indent` columns. */
export function wrap(terminal: Terminal, text: string, indent: number): string {
  const room = Math.max(30, (terminal.width ?? Infinity) - indent);
  const lines: string[] = [];
  for (const word of oneLine(text).split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < room) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines.join(`\n${" ".repeat(indent)}`);
}
