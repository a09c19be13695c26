/** Temporary folders for input that may hold secrets. They go with this process, however it ends. */
import { spawn } from "node:child_process";
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { digest } from "./disk-store";

/** Containers may share a temporary folder, and do not see each other's processes. */
const PREFIX = `wavegate-${digest(hostname()).slice(0, 8)}-`;

function hasEnded(processId: number): boolean {
  try {
    return !process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** What is left when a whole container or machine stops, with no process spared to clean up. */
function removeLeftovers(): void {
  for (const name of readdirSync(tmpdir()).filter((each) => each.startsWith(PREFIX))) {
    const path = join(tmpdir(), name);
    const isOwn = lstatSync(path, { throwIfNoEntry: false })?.uid === process.getuid?.();
    if (isOwn && hasEnded(parseInt(name.slice(PREFIX.length)))) rmSync(path, { recursive: true, force: true });
  }
}

/** The shell's input closes when this process ends, even by SIGKILL. */
function removeAtEnd(folder: string): void {
  const script = 'read -r _; /bin/rm -rf -- "$0"';
  const shell = spawn("/bin/sh", ["-c", script, folder], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    cwd: "/",
  });
  shell.on("error", () => undefined).unref();
  (shell.stdin as Socket).unref();
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
}

let parent: string | undefined;

/** Makes an empty folder that only this user can open. The caller removes it when it is done. */
export function makePrivateFolder(): string {
  if (parent === undefined) {
    removeLeftovers();
    parent = realpathSync(mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`)));
    removeAtEnd(parent);
  }
  // A system's cleaner removes temporary folders that have lain empty for days.
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  if (lstatSync(parent).uid === (process.getuid?.() ?? 0)) return mkdtempSync(join(parent, "input-"));
  parent = undefined;
  return makePrivateFolder();
}
