/** Finds and merges kubeconfig files as kubectl does, but never falls back to localhost:8080. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { loadAll, YAMLException } from "js-yaml";
import { memoize } from "@/lib/base/collections";
import { decodeText } from "@/lib/base/yaml/decode";
import { GO_YAML_SCHEMA } from "@/lib/base/yaml/schema";
import { fieldsAt, itemsAt, textAt, type Fields } from "@/lib/model/kube";
import type { Environment } from "@/server/base/environment";

/** One context, with its cluster's and user's entries as the file has them, and their paths made absolute. */
export interface KubeContext {
  name: string;
  /** With a scheme, and without a password or a query. */
  server: string;
  namespace?: string;
  cluster: Fields;
  user: Fields;
  /** It is the ServiceAccount of the Pod that Wavegate runs in. */
  isPod?: boolean;
}

/** What kubectl's flags lay over the kubeconfig's entries, under the names that the file uses. */
export type Overrides = Partial<Record<"context" | "cluster" | "user", Fields>>;

const ACCOUNT_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount";
const PATH_FIELDS = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];

function filesToRead(named: string | undefined, env: Environment): string[] {
  if (named && !existsSync(named)) throw new Error(`${named}: no such kubeconfig file.`);
  if (named) return [named];
  const home = env.HOME ?? env.USERPROFILE;
  const defaults = home ? [join(home, ".kube", "config")] : [];
  return (env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : defaults).filter((file) => file && existsSync(file));
}

/** A pipe, such as `<(vault read ...)`, gives its text only once. */
const readPipe = memoize((file: string) => readFileSync(file));

/** As in kubectl, the first document counts, and the last of a repeated key. */
export function parseKubectlYaml(bytes: Uint8Array): unknown {
  return loadAll(decodeText(bytes), null, { schema: GO_YAML_SCHEMA, json: true }).find(Boolean);
}

function readKubeconfig(file: string): unknown {
  try {
    return parseKubectlYaml(statSync(file).isFile() ? readFileSync(file) : readPipe(file));
  } catch (error) {
    // The parser's own message quotes the lines around the fault, and those may hold a key.
    const cause = error instanceof YAMLException ? `${error.mark?.line + 1}: ${error.reason}` : ` ${String(error)}`;
    throw new Error(`Cannot read the kubeconfig ${file}:${cause}`);
  }
}

function withAbsolutePaths(entry: Fields, folder: string): Fields {
  const result = { ...entry };
  for (const field of PATH_FIELDS) {
    const path = textAt(entry, field);
    if (path) result[field] = resolve(folder, path);
  }
  const command = textAt(entry, "exec", "command");
  if (command && basename(command) !== command)
    result.exec = { ...fieldsAt(entry, "exec"), command: resolve(folder, command) };
  return result;
}

function overridden(entry: Fields | undefined, flags: Fields = {}): Fields {
  const replaced = Object.keys(flags).map((field) => (field === "token" ? "tokenFile" : `${field}-data`));
  if (flags.server) replaced.push("tls-server-name");
  if (flags["certificate-authority"]) replaced.push("insecure-skip-tls-verify");
  const kept = Object.entries(entry ?? {}).filter(([field]) => !replaced.includes(field));
  return { ...Object.fromEntries(kept), ...withAbsolutePaths(flags, ".") };
}

/** kubectl takes an address without a scheme for plain HTTP. */
function addressIn(cluster: Fields): string {
  const server = textAt(cluster, "server") ?? "";
  return server.includes("://") ? server : `http://${server}`;
}

export function serverUrlOf(cluster: Fields): URL | undefined {
  const address = addressIn(cluster);
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

function podContext(env: Environment): Omit<KubeContext, "server"> | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = env;
  const tokenFile = join(ACCOUNT_FOLDER, "token");
  if (!host || !existsSync(tokenFile)) return undefined;
  const server = `https://${host.includes(":") ? `[${host}]` : host}:${port}`;
  return {
    name: "in-cluster",
    namespace: readFileSync(join(ACCOUNT_FOLDER, "namespace"), "utf8").trim(),
    cluster: { server, "certificate-authority": join(ACCOUNT_FOLDER, "ca.crt") },
    user: { tokenFile },
    isPod: true,
  };
}

function completed(context: Omit<KubeContext, "server">, overrides: Overrides): KubeContext {
  const cluster = overridden(context.cluster, overrides.cluster);
  const url = serverUrlOf(cluster);
  if (!url) throw new Error(`The kubeconfig context "${context.name}" names no cluster with a server URL.`);
  // Destinations are matched by their spelling, which `url` has lost: the capitals of EKS, or a port of 443.
  const server = addressIn(cluster)
    .replace(/^\w+:\/\/([^/]*@)?/, `${url.protocol}//`)
    .replace(/[?#].*/, "");
  return { ...context, server, cluster, user: overridden(context.user, overrides.user) };
}

/** Without a name: the current context, or in a Pod its ServiceAccount. The first file to define a name wins. */
export function findContext(
  name: string | undefined,
  kubeconfig: string | undefined,
  env: Environment,
  overrides: Overrides = {},
): KubeContext {
  const configs = filesToRead(kubeconfig, env).map((file) => ({ file, content: readKubeconfig(file) }));
  const entries = (kind: string) =>
    configs.flatMap(({ file, content }) =>
      itemsAt(content, `${kind}s`).map((entry) => ({
        name: textAt(entry, "name"),
        fields: withAbsolutePaths(fieldsAt(entry, kind) ?? {}, dirname(file)),
      })),
    );
  const entry = (kind: string, wanted: unknown) => entries(kind).find((found) => found.name === wanted)?.fields;
  function lacking(kind: string, problem: string): Error {
    const known = entries(kind).map((found) => found.name);
    return new Error(`The kubeconfig ${problem}. Its ${kind}s: ${known.join(", ") || "none"}.`);
  }
  for (const [kind, wanted] of Object.entries(overrides.context ?? {}))
    if (!entry(kind, wanted)) throw lacking(kind, `has no ${kind} "${String(wanted)}"`);

  // Flags alone can name a cluster, which then names the context.
  const flagged = textAt(overrides.context, "cluster") ?? serverUrlOf(overrides.cluster ?? {})?.host;
  const wanted = name ?? configs.map(({ content }) => textAt(content, "current-context")).find(Boolean) ?? flagged;
  const found = wanted ? (entry("context", wanted) ?? (wanted === flagged ? {} : undefined)) : undefined;
  if (wanted && found) {
    const context = { ...found, ...overrides.context };
    const [cluster = {}, user = {}] = [entry("cluster", context.cluster), entry("user", context.user)];
    return completed({ name: wanted, namespace: textAt(context, "namespace") || undefined, cluster, user }, overrides);
  }

  const pod = !wanted || wanted === "in-cluster" ? podContext(env) : undefined;
  if (pod) return completed(pod, overrides);
  if (configs.length === 0)
    throw new Error(
      `No kubeconfig found at ${env.KUBECONFIG || "~/.kube/config"}. Set KUBECONFIG or pass --kubeconfig. ` +
        `Without a cluster, give a repository folder or --snapshot FILE, or try "wavegate demo".`,
    );
  throw lacking("context", wanted ? `has no context "${wanted}"` : "has no current context; pass --context");
}
