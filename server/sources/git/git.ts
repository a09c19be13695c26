import { devNull } from "node:os";
import { runProgram, type RunOptions } from "@/server/base/run-program";

/** What git, ssh and credential helpers need to sign in as the user. GIT_DIR and its like would redirect git. */
const INHERITED =
  /^(HOME|USER|USERPROFILE|(LOCAL)?APPDATA|TMPDIR|XDG_\w+|DBUS_\w+|SSH_\w+|SSL_CERT_\w+|(https?|all|no)_proxy|NETRC|GIT_(SSH\w*|SSL_\w+|ASKPASS|CONFIG_\w+|EXEC_PATH|USERNAME|PASSWORD|TOKEN)|(GH|GITHUB|GITLAB|GCM|AWS|AZURE|CLOUDSDK|DOCKER)_\w+|CI_JOB_TOKEN)$/i;

const ROUTE_TO_HOSTS = /^(SSL_CERT_\w+|GIT_SSL_CA\w+|(https?|all|no)_proxy)$/i;

/** A folder of a repository can be made to look like a bare one, whose configuration would name programs to run. */
const SETTINGS = ["safe.bareRepository=explicit", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false"];

function variablesNamed(names: RegExp): Record<string, string> {
  const entries = Object.entries(process.env).filter(([name]) => names.test(name));
  return Object.fromEntries(entries.map(([name, value]) => [name, value ?? ""]));
}

export function credentialEnvironment(): Record<string, string> {
  return variablesNamed(INHERITED);
}

/** With no home and no configuration, git finds no credentials. ssh would find its keys all the same. */
function anonymousEnvironment(): Record<string, string> {
  return { ...variablesNamed(ROUTE_TO_HOSTS), HOME: devNull, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
}

/** Git ran, and failed. The message may hold a URL with credentials. */
export class GitError extends Error {}

export interface GitOptions extends RunOptions {
  /** Unless this is set, no transport works, so that a partial clone cannot fetch by itself. */
  network?: boolean;
  /** The user's credentials are left unused. */
  anonymous?: boolean;
}

export async function gitBytes(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const protocols = options.anonymous ? "https:http:git" : "https:http:git:ssh";
  const env = {
    ...(options.anonymous ? anonymousEnvironment() : credentialEnvironment()),
    LC_ALL: "C",
    GIT_TERMINAL_PROMPT: "0",
    GCM_INTERACTIVE: "never",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_ALLOW_PROTOCOL: options.network ? protocols : "none",
    ...options.env,
  };
  const settings = SETTINGS.flatMap((pair) => ["-c", pair]);
  const { ok, stdout, stderr } = await runProgram("git", [...settings, ...args], { ...options, env });
  if (ok) return stdout;
  const lines = stderr.trim().split(/\r?\n/);
  throw new GitError(
    (lines.find((line) => /^(fatal|ssh):|denied/.test(line)) ?? lines[0] ?? "").replace("fatal: ", ""),
  );
}

/** Git's output, trimmed. Rejects with a GitError or a ProgramError. */
export async function git(args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(args, options)).toString().trim();
}
