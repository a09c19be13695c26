import { isFields } from "@/lib/model/kube";
import { DATA_FUNCTIONS } from "./data-functions";
import { parseTemplate, type Node, type Operand, type Pipeline, type Template } from "./parse";
import { TemplateError } from "./template-error";
import { TEXT_FUNCTIONS } from "./text-functions";
import { checkSize, isTrue, own, printed, sizeOf, sortedEntries, text } from "./values";

const FUNCTIONS = new Map(Object.entries({ ...TEXT_FUNCTIONS, ...DATA_FUNCTIONS }));
const MAX_CALL_DEPTH = 100;
/** The budget for all the templates of one set: one for each step, and for each hundred characters or items handled. */
const MAX_WORK = 5_000_000;

/** The template may be fine for the controller, but needs a function that Wavegate lacks. */
export class UnknownFunction extends TemplateError {}

interface Scope {
  dot: unknown;
  variables: { name: string; value: unknown }[];
}

/** Go's text/template with Sprig's usual functions, within a budget of work. */
export class GoTemplates {
  readonly #parsed = new Map<string, Template>();
  #defined: Template["defined"] = new Map();
  #output = "";
  #work = 0;
  #depth = 0;

  /** `isStrict` is the option `missingkey=error`. */
  constructor(private readonly isStrict: boolean) {}

  #spend(work: number): void {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new TemplateError("the templates take too many steps");
  }

  #field(value: unknown, name: string): unknown {
    if (value === undefined && !this.isStrict) return undefined;
    if (!isFields(value)) throw new TemplateError(`.${name} is asked of something that is not a map`);
    if (this.isStrict && !Object.hasOwn(value, name)) throw new TemplateError(`the map has no entry for key "${name}"`);
    return own(value, name);
  }

  #variable(name: string, { variables }: Scope): { value: unknown } {
    const found = variables.findLast((variable) => variable.name === name);
    if (!found) throw new TemplateError(`the variable ${name} is not defined`);
    return found;
  }

  #call(name: string, operands: Operand[], piped: unknown[], scope: Scope): unknown {
    if (name === "and" || name === "or") {
      let value: unknown;
      for (const operand of operands)
        if (isTrue((value = this.#operand(operand, scope))) === (name === "or")) return value;
      return piped.length > 0 ? piped[0] : value;
    }
    const args = [...operands.map((operand) => this.#operand(operand, scope)), ...piped];
    if (name === "tpl") return this.render(text(args[0]), args[1]);
    const run = FUNCTIONS.get(name);
    if (!run) throw new UnknownFunction(`the function ${name} is not known`);
    try {
      this.#spend(args.reduce((sum: number, argument) => sum + sizeOf(argument), 0) / 100);
      const result = run(...args);
      this.#spend(sizeOf(result) / 100);
      return result;
    } catch (error) {
      throw new TemplateError(
        `${name}: ${error instanceof TemplateError ? error.message : "its arguments cannot be used"}`,
      );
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
      if (head?.type === "function" && head.fields.length === 0) piped = [this.#call(head.name, rest, piped, scope)];
      else if (head && rest.length + piped.length === 0) piped = [this.#operand(head, scope)];
      else throw new TemplateError("an argument is given to something that is not a function");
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
    const items =
      typeof value === "number" ? Array.from({ length: checkSize(value) }, (_, index) => index) : (value ?? []);
    if (typeof items !== "object") throw new TemplateError("range needs a list or a map");
    const entries = Array.isArray(items) ? [...items.entries()] : sortedEntries(items as Record<string, unknown>);
    this.#spend(entries.length);
    for (const entry of entries) {
      const inner = { dot: entry[1] as unknown, variables: [...scope.variables] };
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
        return void this.#write(value === undefined || value === null ? "<no value>" : printed(value));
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

  /** Throws a TemplateError. */
  render(source: string, data: unknown): string {
    this.#spend(source.length / 100);
    if (!source.includes("{{")) return source;
    const template = this.#parsed.get(source) ?? parseTemplate(source);
    this.#parsed.set(source, template);
    const [output, defined] = [this.#output, this.#defined];
    [this.#output, this.#defined] = ["", template.defined];
    try {
      this.#nested(template.body, data);
      return this.#output;
    } catch (error) {
      throw error instanceof RangeError ? new TemplateError("templates call each other too deeply") : error;
    } finally {
      [this.#output, this.#defined] = [output, defined];
    }
  }
}
