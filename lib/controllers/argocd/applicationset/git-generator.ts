import { isFields, itemsAt, textAt, type Fields } from "@/lib/model/kube";
import { loadYaml, YamlError } from "@/lib/base/yaml/documents";
import { matchesGlob, type GlobDialect } from "@/lib/base/glob";
import type { Syntax } from "./substitute";
import { fail, TemplateError, unsupported } from "@/lib/controllers/go-template/template-error";
import { normalizeName } from "./template-functions";
import { cleanPath } from "@/lib/controllers/go-template/text-functions";

/** A repository as a Git generator sees it. Its lists give the whole paths of all that is below a folder. */
export interface Repository {
  folders(below: string): string[];
  files(below: string): string[];
  text(file: string): string;
  /** Asked only where it makes a difference. */
  usesNewGlobbing(): boolean;
}

const patternOf = (entry: Fields) => textAt(entry, "path") ?? "";

/** The folder that a pattern cannot leave. */
export function fixedFolder(entry: Fields): string {
  const names = patternOf(entry)
    .replace(/^\.?\//, "")
    .split("/")
    .slice(0, -1);
  const open = names.findIndex((name) => /[*?[{\\]|^\.{0,2}$/.test(name));
  return names.slice(0, open < 0 ? undefined : open).join("/");
}

function selected(entries: readonly Fields[], list: (below: string) => string[], dialect: GlobDialect): string[] {
  const matches = (entry: Fields, path: string) => matchesGlob(patternOf(entry), path, dialect);
  const excluded = entries.filter(({ exclude }) => exclude === true);
  const found = entries
    .filter(({ exclude }) => exclude !== true)
    .flatMap((entry) => list(fixedFolder(entry)).filter((path) => matches(entry, path)));
  return [...new Set(found)].filter((path) => !excluded.some((entry) => matches(entry, path))).sort();
}

/** By default Argo CD hands each pattern to `git ls-files`. Either way it is first made a clean path. */
function selectedFiles(written: readonly Fields[], repository: Repository): string[] {
  if (written.some((entry) => patternOf(entry).startsWith(":"))) unsupported("a pathspec that starts with a colon");
  if (written.some((entry) => /^\.\.(\/|$)/.test(cleanPath(patternOf(entry)))))
    fail("a file pattern leaves the repository");
  const entries = written.map((entry) => ({ ...entry, path: cleanPath(`/${patternOf(entry)}`).slice(1) || "*" }));
  const [old, doublestar] = [
    selected(entries, repository.files, "pathspec"),
    selected(entries, repository.files, "doublestar"),
  ];
  const isRooted = written.some((entry) => patternOf(entry).startsWith("/"));
  if ((isRooted || old.join() !== doublestar.join()) && repository.usesNewGlobbing()) return doublestar;
  return isRooted ? fail("Git takes a file pattern that starts with a slash to be outside the repository") : old;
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
  const files = itemsAt(generator, "files");
  if (directories.length > 0)
    return selected(directories, repository.folders, "path.Match")
      .filter((folder) => !/(^|\/)\./.test(folder))
      .map((folder) => pathParameters(folder, undefined, prefix, syntax));
  if (files.length === 0) fail("a git generator needs directories or files");
  return selectedFiles(files, repository).flatMap((file) => {
    const cut = file.lastIndexOf("/");
    const path = pathParameters(cut < 0 ? "." : file.slice(0, cut), file.slice(cut + 1), prefix, syntax);
    return entriesOf(repository, file).map((entry) => ({ ...syntax.shaped(entry), ...path }));
  });
}
