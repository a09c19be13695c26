import { BUILT_IN_FUNCTIONS } from "./built-in-functions";
import { checkTemplate } from "./check";
import { DATA_FUNCTIONS } from "./data-functions";
import { parseTemplate, type Node, type Operand, type Pipeline, type Template } from "./parse";
import { REGEX_FUNCTIONS } from "./regex-functions";
import type { TemplateFunctions } from "./signature";
import { fail, MissingKey, TemplateError, unsupported } from "./template-error";
import { TEXT_FUNCTIONS } from "./text-functions";
import {
  checkSize,
  Int64,
  integerOf,
  isMap,
  isNil,
  isStringMap,
  isTrue,
  kindOf,
  own,
  printed,
  sizeOf,
  sortedEntries,
} from "./values";

export const FUNCTIONS = { ...BUILT_IN_FUNCTIONS, ...TEXT_FUNCTIONS, ...REGEX_FUNCTIONS, ...DATA_FUNCTIONS };
const MAX_CALL_DEPTH = 100;
/** The budget for all the templates of one set: one for each step, and for each hundred characters or items handled. */
const MAX_WORK = 5_000_000;

/** Go's option `missingkey`. */
export type MissingKeyOption = "default" | "zero" | "error";

interface Scope {
  dot: unknown;
  variables: { name: string; value: unknown }[];
}

function entriesOf(value: unknown): [unknown, unknown][] {
  if (isMap(value)) return sortedEntries(value);
  if (isNil(value) || Array.isArray(value)) return (value ?? []).map((item, index) => [BigInt(index), item]);
  const length = checkSize(Number(integerOf(value) ?? fail(`range cannot go over ${kindOf(value)}`)));
  return Array.from({ length }, (_, at) => [undefined, value instanceof Int64 ? new Int64(BigInt(at)) : BigInt(at)]);
}

/** Go's text/template with Sprig's usual functions, within a budget of work. */
export class GoTemplates {
  readonly #parsed = new Map<string, Template>();
  #defined: Template["defined"] = new Map();
  #output = "";
  #work = 0;
  #depth = 0;

  #missingKey: MissingKeyOption = "default";
  readonly #functions: ReadonlyMap<string, TemplateFunctions[string]>;

  /** `added` are the controller's own functions. */
  constructor(added: TemplateFunctions = {}) {
    this.#functions = new Map(Object.entries({ ...FUNCTIONS, ...added }));
  }

  #spend(work: number): void {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new TemplateError("the templates take too many steps");
  }

  #field(value: unknown, name: string): unknown {
    if (value === undefined && this.#missingKey !== "error") return undefined;
    if (!isMap(value))
      throw new (isNil(value) ? TemplateError : MissingKey)(`.${name} is asked of something that is not a map`);
    if (Object.hasOwn(value, name) || this.#missingKey === "default") return own(value, name);
    if (this.#missingKey === "error") throw new MissingKey(`the map has no entry for key "${name}"`);
    return isStringMap(value) ? "" : null;
  }

  #variable(name: string, { variables }: Scope): { value: unknown } {
    const found = variables.findLast((variable) => variable.name === name);
    if (!found) throw new TemplateError(`the variable ${name} is not defined`);
    return found;
  }

  #call(name: string, operands: Operand[], piped: unknown[], scope: Scope): unknown {
    if (name === "and" || name === "or") {
      let value: unknown;
      if (operands.length + piped.length === 0) fail(`${name} takes at least one argument`);
      for (const operand of operands)
        if (isTrue((value = this.#operand(operand, scope))) === (name === "or")) return value;
      return piped.length > 0 ? piped[0] : value;
    }
    const args = [...operands.map((operand) => this.#operand(operand, scope)), ...piped];
    try {
      this.#spend(args.reduce((sum: number, argument) => sum + sizeOf(argument), 0) / 100);
      const result = this.#functions.get(name)?.(...args);
      this.#spend(sizeOf(result) / 100);
      return result;
    } catch (error) {
      if (!(error instanceof TemplateError)) unsupported(`${name} of these values`);
      error.message = `${name}: ${error.message}`;
      throw error;
    }
  }

  #operand(operand: Operand, scope: Scope): unknown {
    this.#spend(1);
    let value = scope.dot;
    if (operand.type === "constant") value = operand.value;
    else if (operand.type === "variable") value = this.#variable(operand.name, scope).value;
    else if (operand.type === "function") value = this.#call(operand.name, [], [], scope);
    else if (operand.type === "group")
      value = this.#assign(operand.pipeline, [this.#evaluate(operand.pipeline, scope)], scope);
    return operand.fields.reduce((parent, name) => this.#field(parent, name), value);
  }

  #evaluate({ commands }: Pipeline, scope: Scope): unknown {
    let piped: unknown[] = [];
    for (const [head, ...rest] of commands) {
      if (head?.type === "constant" && head.value === undefined) fail("nil cannot stand alone");
      if (head?.type === "function" && head.fields.length === 0) piped = [this.#call(head.name, rest, piped, scope)];
      else if (head && rest.length + piped.length === 0) piped = [this.#operand(head, scope)];
      else throw new TemplateError("an argument is given to something that is not a function");
      piped = [piped[0] ?? undefined];
    }
    return piped[0];
  }

  /** Gives the last values to the pipeline's variables, and returns the very last. */
  #assign({ variables, declares }: Pipeline, values: unknown[], scope: Scope): unknown {
    variables.forEach((name, index) => {
      const value = values.at(index - variables.length);
      if (declares) scope.variables.push({ name, value });
      else this.#variable(name, scope).value = value;
    });
    return values.at(-1);
  }

  #range(node: Extract<Node, { body: Node[] }>, value: unknown, scope: Scope): "break" | "continue" | undefined {
    const entries = entriesOf(value);
    if (integerOf(value) !== undefined && node.pipeline.variables.length > 1) fail("a number gives one variable");
    this.#spend(entries.length);
    for (const entry of entries) {
      const inner = { dot: entry[1], variables: [...scope.variables] };
      this.#assign(node.pipeline, entry, inner);
      if (this.#run(node.body, inner) === "break") break;
    }
    return entries.length === 0 ? this.#run(node.otherwise, scope) : undefined;
  }

  #nested(nodes: Node[], dot: unknown): void {
    if (++this.#depth > MAX_CALL_DEPTH) throw new TemplateError("templates call each other too deeply");
    try {
      this.#run(nodes, { dot, variables: [{ name: "$", value: dot }] });
    } finally {
      this.#depth--;
    }
  }

  #write(piece: string): void {
    this.#spend(piece.length / 100);
    checkSize((this.#output += piece).length);
  }

  #step(node: Node, scope: Scope): "break" | "continue" | undefined {
    this.#spend(1 + scope.variables.length / 10);
    switch (node.type) {
      case "break":
      case "continue":
        return node.type;
      case "text":
        return void this.#write(node.text);
      case "template": {
        const body = this.#defined.get(node.name);
        if (!body) throw new TemplateError(`the template "${node.name}" is not defined`);
        return void this.#nested(body, node.pipeline && this.#evaluate(node.pipeline, scope));
      }
      case "print": {
        const value = this.#assign(node.pipeline, [this.#evaluate(node.pipeline, scope)], scope);
        if (node.pipeline.variables.length > 0) return undefined;
        sizeOf(value);
        return void this.#write(isNil(value) ? "<no value>" : printed(value));
      }
      default: {
        const inner = { dot: scope.dot, variables: [...scope.variables] };
        const value = this.#evaluate(node.pipeline, inner);
        if (node.type === "range") return this.#range(node, value, inner);
        this.#assign(node.pipeline, [value], inner);
        if (!isTrue(value)) return this.#run(node.otherwise, inner);
        return this.#run(node.body, node.type === "with" ? { ...inner, dot: value } : inner);
      }
    }
  }

  #run(nodes: Node[], scope: Scope): "break" | "continue" | undefined {
    for (const node of nodes) {
      const jump = this.#step(node, scope);
      if (jump) return jump;
    }
    return undefined;
  }

  #parse(source: string): Template {
    const template = parseTemplate(source);
    checkTemplate(template, (name) => name === "and" || name === "or" || this.#functions.has(name));
    this.#parsed.set(source, template);
    return template;
  }

  /** Throws a TemplateError. */
  render(source: string, data: unknown, missingKey: MissingKeyOption): string {
    this.#spend(source.length / 100);
    if (!source.includes("{{")) return source;
    const template = this.#parsed.get(source) ?? this.#parse(source);
    [this.#output, this.#defined, this.#missingKey] = ["", template.defined, missingKey];
    try {
      this.#nested(template.body, data);
      return this.#output;
    } catch (error) {
      throw error instanceof RangeError ? new TemplateError("templates call each other too deeply") : error;
    }
  }
}
