import { isFields, textAt, type Fields } from "@/lib/model/kube";
import type { Source } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import { baseName } from "@/server/base/files/tree";
import { parseGitUrl } from "@/server/base/network/git-url";
import { respelled } from "./kustomization";
import { readDocuments } from "./read-fields";

export function isRemote(reference: string): boolean {
  return /^(git::|[\w+]+:\/\/|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i.test(reference);
}

/** Whether a URL lacks every mark of a Git repository, as an install URL such as `/install/latest` does. */
export function mayBeFile(reference: string): boolean {
  return /^https?:\/\/(?!.*(\/\/|\.git(\/|\?|$)|\/_git\/))/i.test(reference);
}

/** A remote base, as in `https://host/org/repo//path?ref=v1`. Undefined for a URL that names a single file. */
export function parseRemoteBase(reference: string): { url: string; path: string; revision?: string } | undefined {
  const [address = "", query] = reference
    .replace(/^git::/i, "")
    .replace(/^github\.com[:/]/i, "https://github.com/")
    .split("?");
  const [, host = "", rest = ""] = /^([\w+]+:\/\/[^/]+\/|[^/:]+[:/])(.*)$/s.exec(address) ?? [];
  if (/^https?:/i.test(host) && /\.(ya?ml|json)$/i.test(rest) && !/\/\/|\.git\//.test(rest)) return undefined;
  const [, repository = rest, path = ""] =
    /^(.*?_git\/[^/]+)\/*(.*)$/.exec(rest) ??
    /^(.*?)\/\/(.*)$/.exec(rest) ??
    /^(.*?\.git)(?:\/(.*))?$/.exec(rest) ??
    /^([^/]+\/[^/]+)\/(.*)$/.exec(rest) ??
    [];
  const parameters = new URLSearchParams(query);
  const url = `${host}${repository}`;
  return parseGitUrl(url) && { url, path, revision: parameters.get("ref") ?? parameters.get("version") ?? undefined };
}

type Rewrite = (reference: string) => Promise<string | undefined>;

/** A patch may be written in place of its path. */
const isInline = (entry: string) => /\n|^\s*[{[]|: /.test(entry);

async function rewriteAll(list: unknown, rewrite: (entry: unknown) => Promise<unknown>): Promise<unknown> {
  if (!Array.isArray(list)) return list;
  const rewritten: unknown[] = [];
  for (const entry of list) rewritten.push(await rewrite(entry));
  return rewritten.filter((entry) => entry !== undefined);
}

/**
 * Passes every file that a kustomization or a built-in plugin reads, other than resources, through `rewrite`. An
 * entry is dropped when its file cannot be had.
 */
export async function rewriteFiles(original: Fields, rewrite: Rewrite): Promise<Fields | undefined> {
  const fields = respelled(original);
  const file = async (entry: unknown) => (typeof entry === "string" && entry !== "" ? rewrite(entry) : entry);
  const patch = async (entry: unknown) =>
    typeof entry === "string" && isInline(entry) && !isRemote(entry) ? entry : file(entry);
  const nested = async (entry: unknown) => (isFields(entry) ? rewriteFiles(entry, rewrite) : entry);
  const keyedFile = async (entry: unknown) => {
    if (typeof entry !== "string") return entry;
    const [, key, reference = entry] = /^([^=:]+)=(.*)$/s.exec(entry) ?? [];
    const path = await rewrite(reference);
    return path && `${key ?? baseName(reference)}=${path}`;
  };
  const lists = {
    crds: file,
    configurations: file,
    envs: file,
    files: keyedFile,
    paths: patch,
    patchesStrategicMerge: patch,
    patches: nested,
    patchesJson6902: nested,
    replacements: nested,
    configMapGenerator: nested,
    secretGenerator: nested,
  };
  for (const [key, each] of Object.entries(lists)) if (key in fields) fields[key] = await rewriteAll(fields[key], each);
  if ("openapi" in fields) fields.openapi = await nested(fields.openapi);
  for (const key of ["path", "env", "targetFilePath"])
    if (key in fields && (fields[key] = await file(fields[key])) === undefined) return undefined;
  return fields;
}

/** Any plugin but a built-in one would run a program, so it is left out. */
export function pluginsIn(text: string, source: Source): { builtIn: Fields[]; unread: UnreadPart[] } {
  const configs = readDocuments(text, source).filter(isFields).map(respelled);
  const kindOf = (config: Fields) => textAt(config, "kind") ?? "";
  const isSafe = (config: Fields) =>
    config.apiVersion === "builtin" && !/^Helm|List$/.test(kindOf(config)) && !("items" in config);
  const reason = "Kustomize plugins are never run.";
  return {
    builtIn: configs.filter(isSafe),
    unread: configs
      .filter((config) => !isSafe(config))
      .map((config) => ({ type: "plugin", name: kindOf(config), reason, source })),
  };
}
