import type { Fields } from "@/lib/model/kube";
import { fail, unsupported } from "./template-error";
import { isMap, isNil, isStringMap, kindOf } from "./values";

/** A function of a template. A piped value comes last. */
export type TemplateFunction = (...args: unknown[]) => unknown;
export type TemplateFunctions = Record<string, TemplateFunction>;

/** Takes an argument as one of Go's types, or refuses it. */
type Parameter<T> = (value: unknown) => T;
type Parameters<Types> = { [Index in keyof Types]: Parameter<Types[Index]> };

function refuse(wanted: string, value: unknown): never {
  const kind = isStringMap(value) ? "map[string]string" : kindOf(value);
  return fail(`it takes ${wanted}, but the value is ${isNil(value) ? "missing" : `of type ${kind}`}`);
}

export const anything = (value: unknown): unknown => value ?? null;
export const text = (value: unknown) => (typeof value === "string" ? value : refuse("a string", value));
export const int = (value: unknown) => (typeof value === "bigint" ? Number(value) : refuse("an int", value));
export const bool = (value: unknown) => (typeof value === "boolean" ? value : refuse("a bool", value));
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : refuse("a list", value));

export function dict(value: unknown): Fields {
  if (value === undefined) return {};
  return isMap(value) && !isStringMap(value) ? value : refuse("a map[string]any", value);
}

/** For functions that count bytes, or whose rules for other scripts are not known here. */
export function ascii(value: unknown): string {
  return /^\p{ASCII}*$/u.test(text(value)) ? text(value) : unsupported("this for text that is not ASCII");
}

export function takes<Types extends unknown[]>(
  parameters: [...Parameters<Types>],
  run: (...args: Types) => unknown,
): TemplateFunction {
  return (...args) => {
    if (args.length !== parameters.length) fail(`it takes ${parameters.length} arguments, not ${args.length}`);
    return run(...(parameters.map((parameter, index) => parameter(args[index])) as Types));
  };
}

/** Like `takes`, with any number of further arguments. They are passed as one list. */
export function takesMore<Types extends unknown[], Rest>(
  parameters: [...Parameters<Types>],
  rest: Parameter<Rest>,
  run: (...args: [...Types, Rest[]]) => unknown,
): TemplateFunction {
  return (...args) => {
    if (args.length < parameters.length) fail(`it takes at least ${parameters.length} arguments`);
    const fixed = parameters.map((parameter, index) => parameter(args[index])) as Types;
    return run(...fixed, args.slice(parameters.length).map(rest));
  };
}

/** Adds Sprig's `mustX` for each `x`, where the two differ only in the words of their errors. */
export function withMust(functions: TemplateFunctions): TemplateFunctions {
  const musts = Object.entries(functions).map(
    ([name, run]) => [`must${name.replace(/^./, (first) => first.toUpperCase())}`, run] as const,
  );
  return { ...functions, ...Object.fromEntries(musts) };
}
