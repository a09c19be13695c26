import { lex, unquote, type Piece, type Token } from "./lex";
import { TemplateError, unsupported } from "./template-error";

export type Operand = { fields: string[] } & (
  | { type: "constant"; value: unknown }
  | { type: "dot" }
  | { type: "variable" | "function"; name: string }
  | { type: "group"; pipeline: Pipeline }
);

export interface Pipeline {
  variables: string[];
  declares: boolean;
  commands: Operand[][];
}

export type Node =
  | { type: "text"; text: string }
  | { type: "print"; pipeline: Pipeline }
  | { type: "if" | "with" | "range"; pipeline: Pipeline; body: Node[]; otherwise: Node[] }
  | { type: "template"; name: string; pipeline?: Pipeline }
  | { type: "break" | "continue" };

export interface Template {
  body: Node[];
  defined: Map<string, Node[]>;
}

const MAX_NESTING = 100;
const CONSTANTS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["nil", undefined],
]);

function checkDepth(depth: number): void {
  if (depth > MAX_NESTING) throw new TemplateError(`it nests more than ${MAX_NESTING} deep`);
}

function numberIn(text: string): number | bigint {
  if (/^[-+]?(0|[1-9]\d{0,17})$/.test(text)) return BigInt(text);
  if (/^[-+]?\d*\.\d+$/.test(text)) return Number(text);
  if (/^'..+'$/u.test(text) && !text.includes("\\")) throw new TemplateError("a string needs double quotes");
  return unsupported("this way to write a number");
}

/** The parsers take tokens from the end of a reversed list. */
function parseHead(tokens: Token[], depth: number): Operand {
  const { type, text } = tokens.pop() ?? { type: "sign", text: "" };
  if (type === "string" || type === "number")
    return { type: "constant", value: type === "string" ? unquote(text) : numberIn(text), fields: [] };
  if (type === "field") return { type: "dot", fields: text === "." ? [] : [text.slice(1)] };
  if (type === "variable") return { type, name: text, fields: [] };
  if (type === "word")
    return CONSTANTS.has(text)
      ? { type: "constant", value: CONSTANTS.get(text), fields: [] }
      : { type: "function", name: text, fields: [] };
  if (text !== "(") throw new TemplateError(`"${text}" cannot stand there`);
  const pipeline = parsePipeline(tokens, depth + 1);
  if (tokens.pop()?.text !== ")") throw new TemplateError("a parenthesis is not closed");
  return { type: "group", pipeline, fields: [] };
}

function parsePipeline(tokens: Token[], depth: number): Pipeline {
  checkDepth(depth);
  const ahead = (count: number) => tokens.at(-1 - count);
  const signAt = ahead(0)?.type === "variable" ? (ahead(1)?.text === "," ? 3 : 1) : -1;
  const sign = signAt < 0 ? undefined : ahead(signAt)?.text;
  const assigned = sign === ":=" || sign === "=" ? tokens.splice(-signAt - 1).reverse() : [];
  const commands: Operand[][] = [[]];
  while (tokens.length > 0 && ahead(0)?.text !== ")") {
    if (ahead(0)?.text === "|") {
      tokens.pop();
      commands.push([]);
      continue;
    }
    const operand = parseHead(tokens, depth);
    while (ahead(0)?.type === "field" && ahead(0)?.isAttached) operand.fields.push(tokens.pop()?.text.slice(1) ?? "");
    if (ahead(0)?.isAttached && ahead(0)?.text !== "|" && ahead(0)?.text !== ")")
      throw new TemplateError("a value is not followed by a space");
    commands.at(-1)?.push(operand);
  }
  // Go lets a pipeline end in a bar.
  if (commands.length > 1 && commands.at(-1)?.length === 0) commands.pop();
  if (commands.some((command) => command.length === 0)) throw new TemplateError("a command has no value");
  const variables = assigned.filter(({ type }) => type === "variable").map(({ text }) => text);
  return { variables, declares: sign === ":=", commands };
}

function wholePipeline(tokens: readonly Token[], mostVariables = 1): Pipeline {
  const rest = tokens.toReversed();
  const pipeline = parsePipeline(rest, 0);
  if (rest.length > 0) throw new TemplateError("a parenthesis is closed that was not opened");
  if (pipeline.variables.length > mostVariables) throw new TemplateError("too many variables are set at once");
  return pipeline;
}

class Parser {
  readonly defined = new Map<string, Node[]>();

  constructor(private readonly pieces: Piece[]) {}

  /** Reads up to an `else` or `end`, and returns that action too. */
  list(depth: number): { nodes: Node[]; closer?: Token[] } {
    checkDepth(depth);
    const nodes: Node[] = [];
    for (let piece = this.pieces.pop(); piece !== undefined; piece = this.pieces.pop()) {
      if (typeof piece === "string") nodes.push({ type: "text", text: piece });
      else if (/^(end|break|continue)$/.test(piece[0]?.text ?? "") && piece.length > 1)
        throw new TemplateError(`nothing can follow ${piece[0]?.text}`);
      else if (piece[0]?.text === "end" || piece[0]?.text === "else") return { nodes, closer: piece };
      else nodes.push(this.#action(piece, depth));
    }
    return { nodes };
  }

  #untilEnd(depth: number): Node[] {
    const { nodes, closer } = this.list(depth + 1);
    if (closer?.[0]?.text !== "end") throw new TemplateError("an {{ end }} is missing");
    return nodes;
  }

  #action(tokens: Token[], depth: number): Node {
    const [first, ...rest] = tokens;
    const type = first?.text;
    if (type === "break" || type === "continue") return { type };
    if (type === "if" || type === "with" || type === "range") {
      const pipeline = wholePipeline(rest, type === "range" ? 2 : 1);
      const { nodes: body, closer } = this.list(depth + 1);
      if (!closer) throw new TemplateError("an {{ end }} is missing");
      if (closer[0]?.text === "end") return { type, pipeline, body, otherwise: [] };
      if (closer.length > 1 && (closer[1]?.text !== type || type === "range"))
        throw new TemplateError(`${closer[1]?.text} cannot follow this else`);
      return {
        type,
        pipeline,
        body,
        otherwise: closer.length > 1 ? [this.#action(closer.slice(1), depth + 1)] : this.#untilEnd(depth),
      };
    }
    if (type !== "define" && type !== "template" && type !== "block")
      return { type: "print", pipeline: wholePipeline(tokens) };
    if (rest[0]?.type !== "string") throw new TemplateError(`${type} needs a name`);
    const name = unquote(rest[0].text);
    if (type === "define" && depth > 0) throw new TemplateError("define is inside another action");
    if (type !== "template") this.defined.set(name, this.#untilEnd(depth));
    if (type === "define") return { type: "text", text: "" };
    return { type: "template", name, pipeline: rest.length > 1 ? wholePipeline(rest.slice(1)) : undefined };
  }
}

export function parseTemplate(text: string): Template {
  const parser = new Parser(lex(text).reverse());
  const { nodes, closer } = parser.list(0);
  if (closer) throw new TemplateError(`{{ ${closer[0]?.text} }} has nothing to close`);
  return { body: nodes, defined: parser.defined };
}
