import { loadYaml } from "./documents";

/** A string as YAML, in a block or between brackets. It is quoted only where it would be read as something else. */
export function yamlScalar(text: string): string {
  return /^[\w./][\w./+=-]*$/.test(text) && typeof loadYaml(text) === "string" && !/^[\d.]./.test(text)
    ? text
    : JSON.stringify(text);
}
