import { KIND } from "@/lib/model/kinds";
import { isFields, type Fields, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { argoSetting, SETTINGS_CONFIG_MAPS } from "./argo-settings";
import { mapFields, mapItems, MAX_DEPTH } from "./fields";
import { reduceNamedValue, reduceValues, reduceValuesText } from "./helm-values";
import { knownAnnotations } from "./metadata";
import { scrub } from "./scrub";
import { MASK, namesSecret } from "./secret-names";
import { waitCommands } from "./wait-commands";

/** Maps and lists whose keys are worth seeing, and whose strings may be anything. */
const FREE_FORM =
  /^(?:values|valuesObject|valuesInline|helmValues|substitute|set|env|headers|parameters|map|elements|input|vars)$/;
const DATA = /^(?:data|stringData|binaryData|encryptedData)$/;
const OPAQUE =
  /^(?:patch|patchesStrategicMerge|templatePatch|elementsYaml|valuesContent|script|manifests|string|array|literals)$/;
const COMMAND = /^command$|[aA]rgs$|[aA]rguments$/;
const CODE = /^(?:resourceHealthChecks|resourceCustomizations|resourceExclusions|healthCheckExprs|readyExpr)$/;
const SHELL_WORD = /^(?:(?:\/[\w.-]+)*\/)?(?:sh|bash|kubectl|oc)$|^-[a-z]{1,3}$|^--[\w.-]{1,64}$/;

/** A program's flags are shown without their values; a script, only by the commands in it that wait. */
function redactArgument(argument: unknown): string {
  if (typeof argument !== "string") return MASK;
  if (SHELL_WORD.test(argument)) return argument;
  const [, flag, value] = /^(--?[\w.-]{1,64})=([^]*)$/.exec(argument) ?? [];
  if (flag) return `${flag}=${String(reduceNamedValue({ name: flag }, value, MASK))}`;
  const waits = waitCommands({ command: [argument] });
  return waits.length > 0 ? [`# ${MASK}, but for:`, ...waits].join("\n") : MASK;
}

function redactCommand(container: Fields, words: unknown): unknown {
  if (!Array.isArray(words)) return redactArgument(words);
  const harmless = new Set(waitCommands(container).flatMap((command) => command.split(" ")));
  return words.map((word) => (typeof word === "string" && harmless.has(word) ? word : redactArgument(word)));
}

function redactField(parent: Fields, value: unknown, key: string, depth: number): unknown {
  if (typeof value === "boolean" || value === null || CODE.test(key)) return value;
  if (key === "value") return reduceNamedValue(parent, value, MASK);
  if (COMMAND.test(key)) return redactCommand(parent, value);
  if (OPAQUE.test(key)) return MASK;
  if (key === "openAPIV3Schema" || key === "caBundle") return "[omitted]";
  if (Array.isArray(value)) {
    const isFreeForm = key === "elements" || (namesSecret(key) && !value.some(isFields));
    if (isFreeForm) return value.map((item) => reduceValues(item, MASK));
    if (/env$/i.test(key)) return value.map((item) => (isFields(item) ? redact(item, depth) : MASK));
    return redact(value, depth);
  }
  if (isFields(value)) {
    if (DATA.test(key)) return mapFields(value, () => MASK);
    if (/annotations$/i.test(key)) return knownAnnotations(value, MASK) ?? {};
    if (key === "extraConfig") return mapFields(value, (setting, name) => argoSetting(setting, name) ?? MASK);
    return FREE_FORM.test(key) ? reduceValues(value, MASK) : redact(value, depth);
  }
  if (namesSecret(key) || DATA.test(key)) return MASK;
  return typeof value === "string" && FREE_FORM.test(key) ? reduceValuesText(value, MASK) : redact(value, depth);
}

function redact(value: unknown, depth: number): unknown {
  // A block of text is a file of some other format, whose secrets cannot be told from the rest.
  if (typeof value === "string") return value.trimEnd().includes("\n") ? MASK : scrub(value);
  if (depth > MAX_DEPTH) return MASK;
  if (Array.isArray(value)) return mapItems(value, (item) => redact(item, depth + 1));
  return isFields(value) ? mapFields(value, (field, key) => redactField(value, field, key, depth + 1)) : value;
}

/** What the inspector may show of a manifest: its whole shape, without any value that could be a credential. */
export function redactManifest(object: KubeObject): KubeObject {
  const { apiVersion, kind, metadata } = object;
  const shown = mapFields(object, (value, key) => redactField(object, value, key, 0));
  if (kindKeyOf(object) === KIND.configMap && SETTINGS_CONFIG_MAPS.includes(metadata.name))
    shown.data = mapFields(object.data, (value, key) => argoSetting(value, key) ?? MASK);
  return {
    ...shown,
    apiVersion,
    kind,
    metadata: { name: metadata.name, ...(isFields(shown.metadata) ? shown.metadata : undefined) },
  };
}
