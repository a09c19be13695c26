import { runProgram, type RunOptions } from "@/server/process/run-program";

/** What git, ssh and credential helpers need to sign in as the user. GIT_DIR and its like would redirect git. */
const INHERITED =
  /^(HOME|USER|USERPROFILE|(LOCAL)?APPDATA|TMPDIR|XDG_\w+|DBUS_\w+|SSH_\w+|SSL_CERT_\w+|(https?|all|no)_proxy|NETRC|GIT_(SSH\w*|SSL_\w+|ASKPASS|CONFIG_\w+|EXEC_PATH|USERNAME|PASSWORD|TOKEN)|(GH|GITHUB|GITLAB|GCM|AWS|AZURE|CLOUDSDK|DOCKER)_\w+|CI_JOB_TOKEN)$/i;

export function credentialEnvironment(): Record<string, string> {
  const entries = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  return Object.fromEntries(entries.map(([name, value]) => [name, value ?? ""]));
}

/** Git ran, and failed. The message may hold a URL with credentials. */
export class GitError extends Error {}

export interface GitOptions extends RunOptions {
  /** Without it no transport works, so that a partial clone cannot fetch by itself. */
  network?: boolean;
}

export async function gitBytes(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const env = {
    ...credentialEnvironment(),
    LC_ALL: "C",
    GIT_TERMINAL_PROMPT: "0",
    GCM_INTERACTIVE: "never",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_ALLOW_PROTOCOL: options.network ? "https:http:ssh:git" : "none",
    ...options.env,
  };
  const settings = ["core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false"].flatMap((pair) => ["-c", pair]);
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
