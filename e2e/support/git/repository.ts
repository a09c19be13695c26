/** For any test runner, so it imports none. */
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dump } from "js-yaml";

const SETTINGS = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false", "core.autocrlf=false"];

/** Git's output as it is. */
export function runGit(folder: string, args: readonly string[], input = ""): string {
  const settings = SETTINGS.flatMap((pair) => ["-c", pair]);
  return execFileSync("git", [...settings, ...args], { cwd: folder, input, encoding: "utf8", stdio: "pipe" });
}

export function initRepository(folder: string, origin?: string): string {
  mkdirSync(folder, { recursive: true });
  runGit(folder, ["init", "--quiet", "--initial-branch=main"]);
  if (origin) runGit(folder, ["remote", "add", "origin", origin]);
  return folder;
}

export function commitAll(folder: string, subject = "Change", ...flags: string[]): void {
  runGit(folder, ["add", "--all"]);
  runGit(folder, ["commit", "--quiet", "--allow-empty", "--message", subject, ...flags]);
}

const asYaml = (content: object) =>
  [content]
    .flat()
    .map((item) => dump(item, { skipInvalid: true, noRefs: true }))
    .join("---\n");

/** Text and bytes are written as they are, an object as YAML, and a list as one document for each item. */
export function writeFiles(folder: string, files: Record<string, string | Buffer | object>): string {
  for (const [path, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), isRaw ? content : asYaml(content));
  }
  return folder;
}
