import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { configSchema } from "./schema";

export interface Mistake {
  path: PropertyKey[];
  message: string;
  /** The type that the value should have had. */
  wants?: string;
}

const TYPE_WORDS: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a whole number",
  object: "a map",
  record: "a map",
  string: "text",
};

/** Zod's issues, in the words of a person who edits YAML. */
export function mistakesOf(issue: z.core.$ZodIssue, parent: PropertyKey[] = []): Mistake[] {
  const path = [...parent, ...issue.path];
  const mistake = (clause: string) => ({ path, message: `${nameOf(path)} ${clause}.` });
  if (issue.input === undefined && issue.code !== "custom")
    return [{ path, message: `${nameOf(path.slice(0, -1))} needs "${String(path.at(-1))}".` }];
  if (issue.input === null) return [mistake("has no value")];
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.keys.map((key) => ({
        path: [...path, key],
        message: `"${key}" is not a key of ${nameOf(path)}. ${suggest(key, keysOf(configSchema, path))}`,
      }));
    case "invalid_type":
      return [
        {
          ...mistake(`must be ${TYPE_WORDS[issue.expected] ?? issue.expected}`),
          wants: issue.expected,
        },
      ];
    case "invalid_value":
      if (issue.values.length === 1) return [{ ...mistake(issue.message), wants: typeof issue.values[0] }];
      return [
        {
          path,
          message: `${nameOf(path)} cannot be "${String(issue.input)}". ${suggest(String(issue.input), issue.values.map(String))}`,
        },
      ];
    case "invalid_union": {
      const fitting = issue.errors.filter((branch) => !branch.some(isWrongShape));
      if (fitting.length === 1) return fitting.flat().flatMap((inner) => mistakesOf(inner, path));
      return [{ ...mistake(issue.message), wants: "string" }];
    }
    default:
      return [mistake(issue.message)];
  }
}

function isWrongShape(issue: z.core.$ZodIssue): boolean {
  return issue.code === "invalid_type" && issue.path.length === 0;
}

function nameOf(path: PropertyKey[]): string {
  return path.length === 0 ? "the file" : z.core.toDotPath(path);
}

function suggest(written: string, choices: string[]): string {
  const nearest = closest(written, choices);
  const isNear = distance(written.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, nearest.length / 3);
  const meant = isNear ? nearest : choices.find((choice) => choice.toLowerCase().startsWith(written.toLowerCase()));
  return meant ? `Did you mean "${meant}"?` : `Use one of: ${choices.join(", ")}.`;
}

function keysOf(schema: unknown, path: PropertyKey[]): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return keysOf(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysOf(option, path));
  if (schema instanceof z.ZodArray) return keysOf(schema.element, rest);
  if (!(schema instanceof z.ZodObject)) return [];
  return step === undefined ? Object.keys(schema.shape) : keysOf(schema.shape[String(step)], rest);
}
