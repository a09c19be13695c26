import { loadYaml, YamlError } from "@/lib/base/yaml/documents";
import { bool, dict, int, list, takes, text, type TemplateFunctions } from "@/lib/controllers/go-template/signature";
import { slugOf } from "@/lib/controllers/go-template/slug";
import { TemplateError } from "@/lib/controllers/go-template/template-error";
import { trimAll } from "@/lib/controllers/go-template/text-functions";

/** A name that DNS takes, as Argo CD makes it. */
export function normalizeName(name: string): string {
  const plain = name.toLowerCase().replace(/[^-a-z\d.]/gu, "-");
  return trimAll("-.", plain.slice(0, 253));
}

export function loadTemplated(yaml: string, origin: string): unknown {
  try {
    return loadYaml(yaml) ?? undefined;
  } catch (error) {
    throw error instanceof YamlError ? new TemplateError(`${origin} gives invalid YAML: ${error.message}`) : error;
  }
}

function slugify(...args: unknown[]): string {
  const name = normalizeName(text(args.pop() ?? ""));
  const [limit = 50n, keepsWords = true] = args;
  return slugOf(name, int(limit), bool(keepsWords));
}

/** What Argo CD adds to Sprig. */
export const SET_FUNCTIONS: TemplateFunctions = {
  normalize: takes([text], normalizeName),
  slugify,
  fromYaml: takes([text], (yaml) => dict(loadTemplated(yaml, "its text"))),
  fromYamlArray: takes([text], (yaml) => list(loadTemplated(yaml, "its text") ?? [])),
};
