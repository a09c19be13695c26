/** Finds and merges kubeconfig files as kubectl does. client-node's own loader falls back to localhost:8080. */
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { load, YAMLException } from "js-yaml";
import { fieldsAt, itemsAt, textAt, type Fields } from "@/lib/model/kube";

export type Environment = Readonly<Record<string, string | undefined>>;

/** One context, with its cluster's and user's entries as the file has them, and their paths made absolute. */
export interface KubeContext {
  name: string;
  server: string;
  namespace?: string;
  cluster: Fields;
  user: Fields;
}

const ACCOUNT_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount";
const PATH_FIELDS = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];

function filesToRead(named: string | undefined, env: Environment): string[] {
  if (named && !existsSync(named)) throw new Error(`${named}: no such kubeconfig file.`);
  if (named) return [named];
  const home = env.HOME ?? env.USERPROFILE;
  const defaults = home ? [join(home, ".kube", "config")] : [];
  return (env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : defaults).filter((file) => file && existsSync(file));
}

function readKubeconfig(file: string): unknown {
  try {
    return load(readFileSync(file, "utf8"));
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
  if (command?.includes("/")) result.exec = { ...fieldsAt(entry, "exec"), command: resolve(folder, command) };
  return result;
}

function podContext(env: Environment): KubeContext | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = env;
  const tokenFile = join(ACCOUNT_FOLDER, "token");
  if (!host || !existsSync(tokenFile)) return undefined;
  const server = `https://${host.includes(":") ? `[${host}]` : host}:${port}`;
  return {
    name: "in-cluster",
    server,
    namespace: readFileSync(join(ACCOUNT_FOLDER, "namespace"), "utf8").trim(),
    cluster: { server, "certificate-authority": join(ACCOUNT_FOLDER, "ca.crt") },
    user: { tokenFile },
  };
}

/** Without a name: the current context, or in a Pod its ServiceAccount. The first file to define a name wins. */
export function findContext(name: string | undefined, kubeconfig: string | undefined, env: Environment): KubeContext {
  const configs = filesToRead(kubeconfig, env).map((file) => ({ file, content: readKubeconfig(file) }));
  const entries = (kind: string) =>
    configs.flatMap(({ file, content }) =>
      itemsAt(content, `${kind}s`).map((entry) => ({
        name: textAt(entry, "name"),
        fields: withAbsolutePaths(fieldsAt(entry, kind) ?? {}, dirname(file)),
      })),
    );
  const entry = (kind: string, wanted: unknown) => entries(kind).find((found) => found.name === wanted)?.fields;

  const wanted = name ?? configs.map(({ content }) => textAt(content, "current-context")).find(Boolean);
  const context = wanted ? entry("context", wanted) : undefined;
  if (wanted && context) {
    const cluster = entry("cluster", context.cluster);
    const server = textAt(cluster, "server");
    if (!cluster || !server || !URL.canParse(server))
      throw new Error(`The kubeconfig context "${wanted}" names no cluster with a server URL.`);
    const user = entry("user", context.user) ?? {};
    return { name: wanted, server, namespace: textAt(context, "namespace"), cluster, user };
  }

  const pod = !wanted || wanted === "in-cluster" ? podContext(env) : undefined;
  if (pod) return pod;
  if (configs.length === 0)
    throw new Error(
      `No kubeconfig found at ${env.KUBECONFIG || "~/.kube/config"}. Set KUBECONFIG or pass --kubeconfig. ` +
        `Without a cluster, give a repository folder or --snapshot FILE, or try "wavegate demo".`,
    );
  const known = entries("context").map((found) => found.name);
  const problem = wanted ? `has no context "${wanted}"` : "has no current context; pass --context";
  throw new Error(`The kubeconfig ${problem}. Its contexts: ${known.join(", ") || "none"}.`);
}
