import { TemplateError, unsupported } from "./template-error";

export interface Token {
  type: "string" | "number" | "field" | "variable" | "word" | "sign";
  text: string;
  /** No space stands before the token, so a field continues what came before. */
  isAttached: boolean;
}

/** Literal text, or the tokens of one `{{ action }}`. */
export type Piece = string | Token[];

const TOKEN =
  /(\s*)(?:((?<=\s)-\}\}|\}\})|("(?:[^"\\\n]|\\.)*"|`[^`]*`)|([-+]?(?:0x[\da-f]+|\.?\d[\d_.]*(?:e[-+]?\d+)?)|'[^']+')|(\.[\p{L}\d_]*)|(\$[\p{L}\d_]*)|([\p{L}_][\p{L}\d_]*)|(:=|[=|(),]))/iuy;
const TYPES = ["string", "number", "field", "variable", "word", "sign"] as const;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", '"': '"', "\\": "\\" };

export function unquote(literal: string): string {
  const body = literal.slice(1, -1);
  if (literal.startsWith("`")) return body;
  return body.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, unit?: string, letter = "") => {
    const escaped = unit ? String.fromCharCode(parseInt(unit, 16)) : ESCAPES[letter as string];
    if (escaped !== undefined) return escaped;
    if (/[abfvxU0-3]/.test(letter as string)) unsupported(`the escape \\${letter}`);
    throw new TemplateError("a string has an unknown escape");
  });
}

function readAction(template: string, start: number): { tokens: Token[]; end: number; trimsAfter: boolean } {
  const tokens: Token[] = [];
  let position = start;
  if (template.startsWith("/*", start)) {
    position = template.indexOf("*/", start) + 2;
    if (position < start || !/^(\s-)?\}\}/.test(template.slice(position, position + 4)))
      throw new TemplateError("a comment is not closed");
  }
  for (TOKEN.lastIndex = position; ;) {
    const match = TOKEN.exec(template);
    if (!match) throw new TemplateError("an action is not closed, or holds a character that cannot stand there");
    const [, space, close, ...groups] = match;
    if (close && position === start && tokens.length === 0) throw new TemplateError("an action is empty");
    if (close) return { tokens, end: TOKEN.lastIndex, trimsAfter: close.startsWith("-") };
    const index = groups.findIndex((group) => group !== undefined);
    tokens.push({ type: TYPES[index] ?? "sign", text: groups[index] ?? "", isAttached: space === "" });
  }
}

export function lex(template: string): Piece[] {
  const pieces: Piece[] = [];
  let position = 0;
  let trimsNext = false;
  while (position < template.length) {
    const found = template.indexOf("{{", position);
    const open = found < 0 ? template.length : found;
    const trimsBefore = /^-\s/.test(template.slice(open + 2, open + 4));
    const written = trimsNext ? template.slice(position, open).trimStart() : template.slice(position, open);
    pieces.push(trimsBefore ? written.trimEnd() : written);
    if (found < 0) break;
    const { tokens, end, trimsAfter } = readAction(template, open + (trimsBefore ? 4 : 2));
    if (tokens.length > 0) pieces.push(tokens);
    position = end;
    trimsNext = trimsAfter;
  }
  return pieces;
}
