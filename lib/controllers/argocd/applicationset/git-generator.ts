import { isFields, itemsAt, textAt, type Fields } from "@/lib/model/kube";
import { loadYaml, YamlError } from "@/lib/base/yaml/documents";
import { matchesGlob } from "@/lib/base/glob";
import type { Syntax } from "./substitute";
import { TemplateError } from "@/lib/controllers/go-template/template-error";
import { normalizeName } from "@/lib/controllers/go-template/text-functions";

/** A repository as a Git generator sees it. Its lists give the whole paths of all that is below a folder. */
export interface Repository {
  folders(below: string): string[];
  files(below: string): string[];
  text(file: string): string;
}

const cleaned = (entry: Fields) => (textAt(entry, "path") ?? "").replace(/^\.\//, "");

/** The folder that a pattern cannot leave. */
export function fixedFolder(entry: Fields): string {
  const names = cleaned(entry).split("/").slice(0, -1);
  const open = names.findIndex((name) => /[*?[{\\]|^\.{0,2}$/.test(name));
  return names.slice(0, open < 0 ? undefined : open).join("/");
}

function selected(
  entries: readonly Fields[],
  list: (below: string) => string[],
  matches: (pattern: string, path: string) => boolean,
): string[] {
  const excluded = entries.filter(({ exclude }) => exclude === true).map(cleaned);
  const found = entries
    .filter(({ exclude }) => exclude !== true)
    .flatMap((entry) => list(fixedFolder(entry)).filter((path) => matches(cleaned(entry), path)));
  return [...new Set(found)].filter((path) => !excluded.some((pattern) => matches(pattern, path))).sort();
}

function pathParameters(
  folder: string,
  filename: string | undefined,
  prefix: string | undefined,
  syntax: Syntax,
): Fields {
  const segments = folder.split("/");
  const basename = segments.at(-1) ?? "";
  const names = {
    basename,
    basenameNormalized: normalizeName(basename),
    ...(filename !== undefined && { filename, filenameNormalized: normalizeName(filename) }),
  };
  if (syntax.isGo) {
    const path = { path: folder, segments, ...names };
    return prefix ? { [prefix]: { path } } : { path };
  }
  const key = prefix ? `${prefix}.path` : "path";
  return {
    [key]: folder,
    ...syntax.shaped({ [key]: names }),
    ...Object.fromEntries(segments.map((segment, index) => [`${key}[${index}]`, segment])),
  };
}

function entriesOf(repository: Repository, file: string): Fields[] {
  try {
    const entries = [loadYaml(repository.text(file)) ?? {}].flat();
    if (entries.every(isFields)) return entries;
  } catch (error) {
    throw error instanceof YamlError
      ? new TemplateError(`${file}:${error.line} is invalid YAML: ${error.message}`)
      : error;
  }
  throw new TemplateError(`${file} must hold a map, or a list of maps`);
}

export function gitParameters(generator: Fields, repository: Repository, syntax: Syntax): Fields[] {
  const prefix = textAt(generator, "pathParamPrefix");
  const directories = itemsAt(generator, "directories");
  if (directories.length > 0) {
    // Go's path.Match knows no `**`.
    const matches = (pattern: string, path: string) => matchesGlob(pattern.replace(/\*+/g, "*"), path, "doublestar");
    return selected(directories, repository.folders, matches).map((folder) =>
      pathParameters(folder, undefined, prefix, syntax),
    );
  }
  // By default Argo CD hands file patterns to `git ls-files`, whose `*` crosses folders.
  const matches = (pattern: string, path: string) =>
    matchesGlob(pattern, path, "gobwas") || matchesGlob(pattern, path, "doublestar");
  return selected(itemsAt(generator, "files"), repository.files, matches).flatMap((file) => {
    const cut = file.lastIndexOf("/");
    const path = pathParameters(cut < 0 ? "." : file.slice(0, cut), file.slice(cut + 1), prefix, syntax);
    return entriesOf(repository, file).map((entry) => ({ ...syntax.shaped(entry), ...path }));
  });
}
