/** Runs a kubeconfig's credential plugin, by the protocol of client.authentication.k8s.io. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { isatty } from "node:tty";
import pLimit from "p-limit";
import { fieldsAt, flagAt, itemsAt, textAt, textsAt, timeAt, type Fields } from "@/lib/model/kube";
import type { Environment } from "@/server/base/environment";
import { parseKubectlYaml, type KubeContext } from "../kubeconfig";
import { contentAt, type Login } from "./entries";

/** As long as a sign-in code lasts. */
const PATIENCE_MINUTES = 15;
const LAST_WORDS = 500;
const CLEAR_LINE = "\r\x1b[K";
const CLUSTER_FIELDS = ["server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression"];

/** Two plugins that ask at once would each get half of what is typed. */
const atTheTerminal = pLimit(1);

function clusterInfo(cluster: Fields): Fields {
  const ca = contentAt(cluster, "certificate-authority");
  const extension = itemsAt(cluster, "extensions").find(({ name }) => name === "client.authentication.k8s.io/exec");
  return {
    ...Object.fromEntries(CLUSTER_FIELDS.map((field) => [field, cluster[field] || undefined])),
    "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
    config: extension?.extension ?? null,
  };
}

async function run(exec: Fields, env: Environment, interactive: boolean, signal: AbortSignal): Promise<Buffer> {
  const command = textAt(exec, "command");
  if (!command) throw new Error("The kubeconfig's exec plugin names no command.");
  // A line of progress may stand where the plugin will write.
  if (isatty(2)) process.stderr.write(CLEAR_LINE);
  const child = spawn(command, textsAt(exec, "args"), {
    env: env as NodeJS.ProcessEnv,
    signal,
    stdio: [interactive ? "inherit" : "ignore", "pipe", interactive && isatty(2) ? "inherit" : "pipe"],
  });
  const output: Buffer[] = [];
  let said = "";
  child.stdout?.on("data", (chunk: Buffer) => output.push(chunk));
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    process.stderr.write(text);
    said = (said + text).slice(-LAST_WORDS);
  });
  const timer = setTimeout(() => {
    child.emit("error", new Error(`It gave no credentials in ${PATIENCE_MINUTES} minutes.`));
    child.kill();
  }, PATIENCE_MINUTES * 60_000);
  try {
    // A browser that the plugin opened may hold its standard error for hours, so only the output is awaited.
    const [[status, killer]] = await Promise.all([once(child, "exit"), child.stdout && once(child.stdout, "end")]);
    if (status === 0) return Buffer.concat(output);
    await new Promise(setImmediate);
    throw new Error(`It ended with ${killer ?? `status ${status}`}. ${said}`);
  } catch (error) {
    child.stdout?.destroy();
    const isMissing = textAt(error, "code") === "ENOENT";
    const cause = isMissing ? `It is not installed. ${textAt(exec, "installHint") ?? ""}` : (error as Error).message;
    throw new Error(`The login plugin ${command} failed. ${cause}`);
  } finally {
    clearTimeout(timer);
    (child.stderr as { unref?(): void } | null)?.unref?.();
  }
}

function statusIn(output: Buffer): Fields | undefined {
  try {
    return fieldsAt(parseKubectlYaml(output), "status");
  } catch {
    // The parser's message would quote the output, and so perhaps a token.
    return undefined;
  }
}

export async function runPlugin({ user, cluster }: KubeContext, env: Environment, signal: AbortSignal): Promise<Login> {
  const exec = fieldsAt(user, "exec") ?? {};
  const plugin = `The login plugin ${textAt(exec, "command")}`;
  const interactive = exec.interactiveMode !== "Never" && isatty(0);
  if (exec.interactiveMode === "Always" && !interactive)
    throw new Error(`${plugin} must ask for input, but standard input is not a terminal.`);
  const spec = { cluster: flagAt(exec, "provideClusterInfo") ? clusterInfo(cluster) : undefined, interactive };
  const pluginEnv = {
    ...env,
    ...Object.fromEntries(itemsAt(exec, "env").map(({ name, value }) => [String(name), String(value ?? "")])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ kind: "ExecCredential", apiVersion: exec.apiVersion, spec }),
  };
  const start = () => run(exec, pluginEnv, interactive, signal);
  const status = statusIn(await (interactive ? atTheTerminal(start) : start()));
  const [token, cert, key] = ["token", "clientCertificateData", "clientKeyData"].map(
    (field) => textAt(status, field) || undefined,
  );
  if (!token && !(cert && key)) throw new Error(`${plugin} printed no ExecCredential with a token, or a key pair.`);
  const expiresAt = timeAt(status, "expirationTimestamp") ?? Infinity;
  return { authorization: token && `Bearer ${token.trim()}`, cert, key, expiresAt };
}
