import { isFields, valueAt, type KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import table from "./made-objects.json";

/** How an operator names what it makes out of a custom resource. docs/catalog.md explains each field. */
interface NamingRule {
  kind: KindKey;
  names: string[];
  when?: string;
  unless?: string[];
}

export const NAMING_RULES: ReadonlyMap<KindKey, readonly NamingRule[]> = new Map(Object.entries(table));

function stepInto(value: unknown, step: string): unknown[] {
  if (step === "[]") return Array.isArray(value) ? value : [];
  // A key is often a database role, and no object's name can hold an underscore.
  if (step === "*") return isFields(value) ? Object.keys(value).map((key) => key.replaceAll("_", "-")) : [];
  return [valueAt(value, step)];
}

function textsOn(object: KubeObject, path: string): string[] {
  const values = path.split(".").reduce<unknown[]>((all, step) => all.flatMap((one) => stepInto(one, step)), [object]);
  return values.filter((value): value is string => typeof value === "string" && value !== "");
}

/** Every name that a template gives: none, if a field that the template reads is absent. */
function expand(template: string, object: KubeObject): string[] {
  const [, before, paths, after = ""] = /^(.*?)\{(.+?)\}(.*)$/.exec(template) ?? [];
  if (!paths) return [template];
  const alternatives = paths.split("|").map((path) => textsOn(object, path));
  const texts = alternatives.find(({ length }) => length > 0) ?? [];
  return texts.flatMap((text) => expand(after, object).map((rest) => `${before}${text}${rest}`));
}

/** A condition is a dotted path, alone or with `=` and the value wanted. */
export function holds(condition: string, object: KubeObject): boolean {
  const [path = "", wanted] = condition.split("=");
  const value = valueAt(object, ...path.split("."));
  return wanted === undefined ? Boolean(value) : String(value) === wanted;
}

/** The objects that the operator of a custom resource makes out of it, in its namespace. */
export function objectsMadeFrom(key: KindKey, object: KubeObject): { kind: KindKey; name: string }[] {
  return (NAMING_RULES.get(key) ?? [])
    .filter(({ when, unless }) => (!when || holds(when, object)) && !unless?.some((one) => holds(one, object)))
    .flatMap(({ kind, names }) => names.flatMap((name) => expand(name, object)).map((name) => ({ kind, name })));
}
