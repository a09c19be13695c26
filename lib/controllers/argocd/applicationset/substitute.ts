import { flagAt, isFields, textsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { GoTemplates } from "@/lib/controllers/go-template/execute";
import { checkSize, own, printed } from "@/lib/controllers/go-template/values";

/** How one set fills in its templates: Go's syntax, or the older flat `{{name}}`. */
export class Syntax {
  readonly isGo: boolean;
  readonly #templates: GoTemplates;

  constructor(set: KubeObject) {
    this.isGo = flagAt(set, "spec", "goTemplate") === true;
    this.#templates = new GoTemplates(textsAt(set, "spec", "goTemplateOptions").includes("missingkey=error"));
  }

  fillText(text: string, parameters: Fields): string {
    if (this.isGo) return this.#templates.render(text, parameters);
    let size = text.length;
    return text.replace(/\{\{([^{}]*)\}\}/g, (written, key: string) => {
      const value = own(parameters, key.trim());
      if (typeof value !== "string") return written;
      checkSize((size += value.length));
      return value;
    });
  }

  /** A copy in which each string and each key is filled in by itself, as in Argo CD. */
  fill<T>(value: T, parameters: Fields): T {
    if (typeof value === "string") return this.fillText(value, parameters) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.fill(item, parameters)) as T;
    if (!isFields(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.fillText(key, parameters), this.fill(item, parameters)]),
    ) as T;
  }

  /** Nested parameters, in the shape that this syntax reads. */
  shaped(parameters: Fields): Fields {
    return this.isGo ? parameters : flattened(parameters);
  }
}

export function flattened(value: Fields): Record<string, string> {
  const entries = (node: unknown, path: string): [string, string][] =>
    typeof node === "object" && node !== null
      ? Object.entries(node).flatMap(([key, child]) => entries(child, path ? `${path}.${key}` : key))
      : [[path, printed(node)]];
  return Object.fromEntries(entries(value, ""));
}
