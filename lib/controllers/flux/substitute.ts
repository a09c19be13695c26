/** Flux substitutes in an object's YAML text, as kustomize has written it anew, and reads the result again. */
import { loadYaml, YamlError } from "@/lib/base/yaml/documents";
import { isFields, valueAt, type KubeObject } from "@/lib/model/kube";
import { BadSubstitution, envsubst, type Tally, type Variables } from "./envsubst";

export interface Substituted {
  object: KubeObject;
  /** Variables that are not set and have no default. */
  missing: string[];
  /** How many characters the variables came to. */
  characters: number;
}

const VARIABLE_NAME = /^[a-z_]\w*$/i;
const OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute";

/** Kustomize writes these as a block or in double quotes, where a variable stays text. */
const STAYS_TEXT = /[^ -~\u00a0-\ud7ff]/;
/** It writes these in single quotes, and all others bare, whichever way the file has them. */
const NEEDS_QUOTES = /^([#,[\]{}&*!|>'"%@` ]|[-?]( |$)|---|\.\.\.)|:( |$)| #| $/;

/** Longer than any word that YAML gives a meaning, and with none of its signs. */
const SURELY_TEXT = /^[a-z][\w./-]{5,}$/i;

function reread(scalar: string, inList: boolean): unknown {
  if (SURELY_TEXT.test(scalar)) return scalar;
  try {
    return inList ? (loadYaml(`- ${scalar}`) as unknown[])[0] : valueAt(loadYaml(`key: ${scalar}`), "key");
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new BadSubstitution(
      "is no valid YAML once its variables are filled in, since kustomize drops needless quotes",
    );
  }
}

function inScalar(text: string, inList: boolean, expand: (text: string) => string): unknown {
  if (STAYS_TEXT.test(text)) return expand(text);
  const written = NEEDS_QUOTES.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
  const filled = expand(written);
  return filled === written ? text : reread(filled, inList);
}

export function optsOut({ metadata }: KubeObject): boolean {
  return metadata.labels?.[OPT_OUT] === "disabled" || metadata.annotations?.[OPT_OUT] === "disabled";
}

/** One such name fails the build, whether or not anything uses it. */
export function invalidName({ values }: Variables): string | undefined {
  return [...values.keys()].find((name) => !VARIABLE_NAME.test(name));
}

/** A variable that cannot be read stays as it is written. Throws BadSubstitution or TooMuchText. */
export function substitute(object: KubeObject, variables: Variables): Substituted {
  if (optsOut(object) || !JSON.stringify(object).includes("$")) return { object, missing: [], characters: 0 };
  const tally: Tally = { missing: new Set(), characters: 0 };
  const expand = (text: string) => envsubst(text, variables, tally);
  const inFields = (fields: object, isText: boolean) =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [expand(key), walk(value, isText)]));
  // Where Kubernetes takes only text, the rest of Wavegate counts on it.
  const walk = (value: unknown, isText: boolean, inList = false): unknown => {
    if (Array.isArray(value)) return value.map((item) => walk(item, isText, true));
    if (isFields(value)) return inFields(value, isText);
    if (typeof value !== "string" || !value.includes("$")) return value;
    const read = inScalar(value, inList, expand);
    return isText && typeof read !== "string" ? expand(value) : read;
  };
  const { apiVersion, kind, metadata, ...rest } = object;
  const filled = { ...inFields({ apiVersion, kind, metadata }, true), ...inFields(rest, kind === "ConfigMap") };
  return { object: filled as KubeObject, missing: [...tally.missing], characters: tally.characters };
}

/** Whether a text still holds a variable that could not be read. */
export function holdsVariable(text: string | undefined): boolean {
  return text?.includes("${") ?? false;
}
