import { createContext, Script } from "node:vm";
import { Environment, Optional, ParseError } from "@marcbachmann/cel-js";
import { isFields, type Fields } from "@/lib/model/kube";
import { respell } from "./respell";

const TIME_LIMIT_MS = 1000;

/**
 * - `missing`: it read a field that is not there. Flux keeps waiting, as for any error.
 * - `unsupported`: Flux may well run it, but this implementation of CEL cannot.
 */
export interface CelFailure {
  failure: "syntax" | "missing" | "not-boolean" | "timeout" | "unsupported";
  message: string;
}

export type CelProgram = (variables: Fields) => boolean | CelFailure;

const includesAll = (list: unknown[], items: unknown[]) => items.every((item) => list.includes(item));

const present = (item: unknown): unknown[] =>
  item instanceof Optional ? (item.hasValue() ? [item.value()] : []) : [item];

/** Flux's environment: optional types, and of the string, set and encoder extensions what the library lacks. */
const environment = new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true })
  .registerFunction("string.replace(string, string): string", (text: string, from: string, to: string) =>
    text.replaceAll(from, () => to),
  )
  .registerFunction("list.present_(): list", (list: unknown[]) => list.flatMap(present))
  .registerFunction("map.present_(): map", (map: Fields) =>
    Object.fromEntries(Object.entries(map).flatMap(([key, item]) => present(item).map((value) => [key, value]))),
  )
  .registerFunction("sets_contains(list, list): bool", includesAll)
  .registerFunction("sets_equivalent(list, list): bool", (a: unknown[], b: unknown[]) => {
    return includesAll(a, b) && includesAll(b, a);
  })
  .registerFunction("sets_intersects(list, list): bool", (a: unknown[], b: unknown[]) => a.some((x) => b.includes(x)))
  .registerFunction("base64_decode(string): bytes", (text: string) => Buffer.from(text, "base64"))
  .registerFunction("base64_encode(bytes): string", (bytes: Uint8Array) => Buffer.from(bytes).toString("base64"));

/** CEL tells integers from doubles. */
function toCel(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  if (isFields(value)) return celVariables(value);
  return Number.isSafeInteger(value) ? BigInt(Number(value)) : value;
}

function celVariables(fields: Fields): Fields {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([key, value]) => [key, toCel(value)]));
}

// `vm` is here only for its watchdog, which also stops a regular expression that backtracks.
const sandbox = createContext({});
const call = new Script("run()");

function failureOf(error: unknown): CelFailure {
  const message = (isFields(error) ? String(error.message) : String(error)).split("\n", 1)[0] ?? "";
  if (isFields(error) && error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT")
    return { failure: "timeout", message: `it ran for over ${TIME_LIMIT_MS / 1000} s` };
  if (error instanceof ParseError) return { failure: "syntax", message };
  return {
    failure: /No such key|Unknown variable|out of (bounds|range)/i.test(message) ? "missing" : "unsupported",
    message,
  };
}

export function compileCel(expression: string): CelProgram | CelFailure {
  let evaluate: (variables: Fields) => unknown;
  try {
    evaluate = environment.parse(respell(expression));
  } catch (error) {
    return failureOf(error);
  }
  // One that ran out of time is not run again, so that it costs its second once and not for every object.
  let timedOut: CelFailure | undefined;
  return (variables) => {
    if (timedOut) return timedOut;
    const input = celVariables(variables);
    sandbox.run = () => evaluate(input);
    try {
      const result: unknown = call.runInContext(sandbox, { timeout: TIME_LIMIT_MS });
      return typeof result === "boolean" ? result : { failure: "not-boolean", message: "it does not give a boolean" };
    } catch (error) {
      const failure = failureOf(error);
      if (failure.failure === "timeout") timedOut = failure;
      return failure;
    } finally {
      sandbox.run = undefined;
    }
  };
}
