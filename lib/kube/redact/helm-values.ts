/** Values and substitutions. Any string in them may be a credential; their switches decide what a chart installs. */
import { isFields, textAt } from "@/lib/model/kube";
import { loadYaml } from "@/lib/base/yaml/documents";
import { argoSetting } from "./argo-settings";
import { mapFields, mapItems, MAX_DEPTH, unlessEmpty } from "./fields";
import { namesSecret } from "./secret-names";

const SWITCH = /^(?:true|false|\d{1,3})$/;
const VERSION = /^v?\d+\.\d+(?:\.\d+)?$/;
/** Where Argo CD's chart takes the keys of its ConfigMaps. */
const SETTINGS_PARENT = /^(?:cm|params|config)$/;
const SETTINGS_PARAMETER = /(?:^|\.)(?:cm|params|config)\.(.+)$/;

function reduce(value: unknown, key: string, mask: string | undefined, depth: number): unknown {
  if (typeof value === "boolean" || value === null) return value;
  if (depth > MAX_DEPTH) return mask;
  if (Array.isArray(value)) return mapItems(value, (item) => reduce(item, key, mask, depth + 1));
  if (isFields(value)) {
    const holdsSettings = SETTINGS_PARENT.test(key);
    const fields = mapFields(
      value,
      (field, name) => (holdsSettings ? argoSetting(field, name) : undefined) ?? reduce(field, name, mask, depth + 1),
    );
    return mask ? fields : unlessEmpty(fields);
  }
  if (namesSecret(key)) return mask;
  if (typeof value === "number") return value;
  return typeof value === "string" && (SWITCH.test(value) || (key === "tag" && VERSION.test(value))) ? value : mask;
}

/** Keeps booleans, numbers and Argo CD's health settings. Other values become `mask`, or without one are dropped. */
export function reduceValues(values: unknown, mask?: string): unknown {
  return isFields(values) ? (reduce(values, "", mask, 0) ?? {}) : mask;
}

/** Like `reduceValues`, for values written as a block of YAML. */
export function reduceValuesText(text: string, mask?: string): unknown {
  try {
    return reduceValues(loadYaml(text), mask);
  } catch {
    return mask;
  }
}

/** The value of a `{ name, value }` pair: a Helm parameter, a variable, a header. */
export function reduceNamedValue(pair: unknown, value: unknown, mask?: string): unknown {
  const name = textAt(pair, "name") ?? "";
  const setting = SETTINGS_PARAMETER.exec(name)?.[1]?.replaceAll("\\.", ".");
  return (setting && argoSetting(value, setting)) ?? reduce(value, name.replace(/^.*\./, ""), mask, 0);
}
