import { DEFAULT_SCHEMA, dump, FAILSAFE_SCHEMA, Type } from "js-yaml";

const TRUE = new Set(["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"]);
const FALSE = new Set(["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"]);
const NULL = new Set<string | null>([null, "", "~", "null", "Null", "NULL"]);
const STARTS_WORD = "yYtToOnNfF~";
const INTEGER = /^[-+]?(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

function numberOf(text: string): number | undefined {
  // Only a sign, a point or a digit can start a number.
  if (text.charCodeAt(0) > 0x39 || text.charCodeAt(0) < 0x2b) return undefined;
  if (text.startsWith(".") && /\D_|_(\D|$)/.test(text)) return undefined;
  const plain = text.replaceAll("_", "");
  if (INTEGER.test(plain)) {
    const size = Number(plain.replace(/^[-+]/, "").replace(/^0(?=\d)/, "0o"));
    return plain.startsWith("-") && size !== 0 ? -size : size;
  }
  return FLOAT.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

function plainValue(text: string): unknown {
  if (text.length <= 5 && STARTS_WORD.includes(text.charAt(0))) {
    if (TRUE.has(text)) return true;
    if (FALSE.has(text)) return false;
    if (NULL.has(text)) return null;
  }
  return numberOf(text);
}

const plainScalar = new Type("tag:wavegate,plain", {
  kind: "scalar",
  resolve: (text: string) => plainValue(text) !== undefined,
  construct: plainValue,
});

const merge = new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text: string) => text === "<<" });

const taggedScalars = ["bool", "int", "float", "null"].map(
  (name) => new Type(`tag:yaml.org,2002:${name}`, { kind: "scalar", construct: (text) => plainValue(text ?? "") }),
);

const ignoredTags = (["scalar", "sequence", "mapping"] as const).map((kind) => new Type("", { kind, multi: true }));

/** YAML as go-yaml reads it: `yes` is true, `0644` is octal, dates stay strings, and unknown tags are ignored. */
export const GO_YAML_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [plainScalar, merge],
  explicit: [...taggedScalars, ...ignoredTags],
});

const WRITING_SCHEMA = DEFAULT_SCHEMA.extend({ implicit: [plainScalar] });

/** YAML that go-yaml reads back as this value. */
export function dumpYaml(value: unknown): string {
  return dump(value, { schema: WRITING_SCHEMA, noArrayIndent: true, noRefs: true, lineWidth: -1, quotingType: '"' });
}
