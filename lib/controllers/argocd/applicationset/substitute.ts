import { GoTemplates, type MissingKeyOption } from "@/lib/controllers/go-template/execute";
import { MissingKey } from "@/lib/controllers/go-template/template-error";
import { checkSize, isNil, own, printed } from "@/lib/controllers/go-template/values";
import { flagAt, isFields, textsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { SET_FUNCTIONS } from "./template-functions";

/** How one set fills in its templates: Go's syntax, or the older flat `{{name}}`. */
export class Syntax {
  readonly isGo: boolean;
  readonly #missingKey: MissingKeyOption;
  readonly #templates = new GoTemplates(SET_FUNCTIONS);

  constructor(set: KubeObject) {
    const last = textsAt(set, "spec", "goTemplateOptions").at(-1);
    this.isGo = flagAt(set, "spec", "goTemplate") === true;
    this.#missingKey = last === "missingkey=error" ? "error" : last === "missingkey=zero" ? "zero" : "default";
  }

  fillText(text: string, parameters: Fields, missingKey = this.#missingKey): string {
    if (this.isGo) return this.#templates.render(text, parameters, missingKey);
    let size = text.length;
    return text.replace(/\{\{([^{}]*)\}\}/g, (written, key: string) => {
      const value = own(parameters, key.trim());
      if (typeof value !== "string") return written;
      checkSize((size += value.length));
      return value;
    });
  }

  /** Leaves a Go template as it is if it needs a parameter that is not among these. */
  fillTextIfKnown(text: string, parameters: Fields): string {
    try {
      return this.fillText(text, parameters, "error");
    } catch (error) {
      if (error instanceof MissingKey) return text;
      throw error;
    }
  }

  /** A copy in which each string and each key is filled in by itself, and no map holds a null, as in Argo CD. */
  fill<T>(value: T, parameters: Fields): T {
    if (typeof value === "string") return this.fillText(value, parameters) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.fill(item, parameters)) as T;
    if (!isFields(value)) return value;
    return Object.fromEntries(
      Object.entries(value)
        .filter(([, item]) => !isNil(item))
        .map(([key, item]) => [this.fillText(key, parameters), this.fill(item, parameters)]),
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
