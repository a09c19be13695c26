import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const REMOTE = "https://git.example.com/team/deploy.git";

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "wavegate-cli-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A Git repository with these files in one commit. It is removed when the test ends. */
export function repository(files) {
  const folder = temporaryFolder();
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  const git = (args, input = "") =>
    execFileSync("git", [...identity, "-c", "core.autocrlf=false", ...args], {
      cwd: folder,
      input,
      encoding: "utf8",
      stdio: "pipe",
    });
  const write = (changed) => {
    for (const [file, content] of Object.entries(changed)) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), content);
    }
  };
  const commit = (changed) => {
    write(changed);
    git(["add", "."]);
    git(["commit", "--quiet", "--allow-empty", "--message", "Change"]);
  };
  git(["init", "--quiet", "--initial-branch", "main"]);
  git(["remote", "add", "origin", REMOTE]);
  commit(files);
  return { folder, git, write, commit, read: (file) => readFileSync(join(folder, file), "utf8") };
}
