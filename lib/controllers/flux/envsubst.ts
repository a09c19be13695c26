/** The `${name}` syntax of Flux's `postBuild`. It is a subset of bash's, and all else after `${` is an error. */
import { matchesGlob } from "@/lib/base/glob";

/** The variables of one Kustomization's `postBuild`. */
export interface Variables {
  /** A variable that is set, but to a value that cannot be read, maps to undefined. */
  values: ReadonlyMap<string, string | undefined>;
  /** An input could not be read at all, so any other variable may be set too. */
  open: boolean;
}

export interface Tally {
  /** Variables that are not set and have no default. */
  missing: Set<string>;
  /** How many characters the variables came to. */
  characters: number;
}

/** Variables that multiply each other would exhaust memory, and a pattern tried on a long value, time. */
export class TooMuchText extends Error {}

/** Flux fails on this text. The message completes a sentence about the object that holds it. */
export class BadSubstitution extends Error {}

const MOST_CHARACTERS = 4 * 2 ** 20;
const LONGEST_TRIMMED = 4096;
const DEEPEST_NESTING = 20;

const NAME = /#?[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=+?]?|=|[,^]{1,2}|\/[/#%]?|##?|%%?/y;
const DEFAULTING = /^(:[-=+?]|=)$/;
const OFFSET = /(?:(?!\$\{)[^:}])+/y;
const WORD = /(?:(?!\$\{)[^}])+/y;
const SEARCHED = /(?:\$\$|\\[\\/]|(?!\$\{)[^/])+/y;
const REPLACEMENT = /(?:\$\$|\\[\\/]|(?!\$\{)[^}])+/y;

function trim(value: string, operator: string, pattern: string): string {
  if (Math.max(value.length, pattern.length) > LONGEST_TRIMMED) throw new TooMuchText();
  const glob = pattern.replace(/[{}]/g, "\\$&");
  const atStart = operator.startsWith("#");
  const lengths = Array.from({ length: value.length }, (_, at) => (operator.length > 1 ? value.length - at : at + 1));
  const length = lengths.find((n) => matchesGlob(glob, atStart ? value.slice(0, n) : value.slice(-n), "gobwas")) ?? 0;
  return atStart ? value.slice(length) : value.slice(0, value.length - length);
}

function replace(value: string, operator: string, from: string, to: string | undefined): string {
  if (operator === "/") return value.replace(from, () => to ?? "");
  if (operator === "//") {
    const between = from ? value.split(from) : ["", ...value, ""];
    if (between.length * (to?.length ?? 0) > MOST_CHARACTERS) throw new TooMuchText();
    return between.join(to ?? "");
  }
  if (to === undefined) return value;
  if (operator === "/#") return value.startsWith(from) ? to + value.slice(from.length) : value;
  return value.endsWith(from) ? value.slice(0, value.length - from.length) + to : value;
}

/** Flux takes `:+` and `:?` for defaults too. */
function operate(value: string, operator: string, words: readonly string[]): string {
  const [first = "", second] = words;
  if (DEFAULTING.test(operator)) return value || words.join("");
  if (operator.startsWith("/")) return replace(value, operator, first, second);
  if (/^[#%]/.test(operator)) return trim(value, operator, first);
  if (operator === ":")
    return words.every((word) => /^[-+]?\d+$/.test(word))
      ? value.slice(Number(first)).slice(0, Number(second ?? Infinity))
      : value;
  if (!/^(\^+|,+)$/.test(operator)) return value;
  const head = operator.length > 1 ? value : value.slice(0, 1);
  return (operator.startsWith("^") ? head.toUpperCase() : head.toLowerCase()) + value.slice(head.length);
}

class Expansion {
  #at = 0;

  constructor(
    private readonly text: string,
    private readonly variables: Variables,
    private readonly tally: Tally,
  ) {}

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const [found] = pattern.exec(this.text) ?? [];
    this.#at += found?.length ?? 0;
    return found;
  }

  /** Only the start of the expression is quoted, since a default may be a password. */
  #refuse(start: number): never {
    const [shown] = /^\$\{[\w#]{0,40}[^\w\s]?/.exec(this.text.slice(start, start + 50)) ?? [];
    throw new BadSubstitution(`holds an expression that Flux cannot parse, at ${shown}`);
  }

  #words(operator: string, start: number, depth: number): string[] {
    const isClosed = () => this.text[this.#at] === "}";
    const word = (pattern: RegExp) => {
      if (this.text.startsWith("${", this.#at)) return this.#variable(depth + 1);
      const written = this.#take(pattern) ?? this.#refuse(start);
      return operator.startsWith("/") ? written.replace(/\$(\$)|\\([\\/])/g, "$1$2") : written;
    };
    if (/^[#%]/.test(operator)) return [word(WORD)];
    if (operator === ":") return [word(OFFSET), ...(this.#take(/:+/y) ? [word(WORD)] : [])];
    const words: string[] = [];
    if (operator.startsWith("/")) {
      words.push(word(SEARCHED));
      if (!this.#take(/\/+/y)) this.#refuse(start);
      if (!isClosed()) words.push(word(REPLACEMENT));
    }
    while (DEFAULTING.test(operator) && !isClosed()) words.push(word(WORD));
    return words;
  }

  #variable(depth: number): string {
    if (depth > DEEPEST_NESTING) throw new TooMuchText();
    const { text, variables, tally } = this;
    const start = this.#at;
    this.#at += "${".length;
    const head = this.#take(NAME) ?? this.#refuse(start);
    const name = head.replace("#", "");
    const operator = (name === head && this.#take(OPERATOR)) || "";
    const words = this.#words(operator, start, depth);
    if (!this.#take(/\}/y)) this.#refuse(start);
    const value = variables.values.get(name);
    if (value === undefined && (variables.open || variables.values.has(name))) return text.slice(start, this.#at);
    if (value === undefined && !DEFAULTING.test(operator)) tally.missing.add(name);
    const known = value ?? "";
    const put = name === head ? operate(known, operator, words) : String(known.length);
    if ((tally.characters += Math.max(put.length, known.length)) > MOST_CHARACTERS) throw new TooMuchText();
    return put;
  }

  whole(): string {
    const { text } = this;
    let result = "";
    for (let at = text.indexOf("$"); at >= 0; at = text.indexOf("$", this.#at)) {
      result += text.slice(this.#at, at);
      this.#at = at;
      result += text[at + 1] === "{" ? this.#variable(0) : this.#take(/\$\$?/y)?.charAt(0);
    }
    return result + text.slice(this.#at);
  }
}

/** A variable that cannot be read stays as it is written. Throws BadSubstitution or TooMuchText. */
export function envsubst(text: string, variables: Variables, tally: Tally): string {
  return new Expansion(text, variables, tally).whole();
}
