import { spawn, type ChildProcess } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { LIMITS } from "./limits";

export interface RunOptions {
  cwd?: string;
  /** All that the program sees, besides PATH. */
  env?: Record<string, string>;
  input?: string;
  timeoutMs?: number;
  maxOutputBytes?: number;
  /** The limit on memory is held only on Linux. */
  maxMemoryBytes?: number;
  signal?: AbortSignal;
}

export interface RunResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** The program is missing, or was stopped before it gave an answer. */
export class ProgramError extends Error {
  constructor(
    message: string,
    readonly reason: "missing" | "time" | "output" | "memory" | "killed",
  ) {
    super(message);
  }
}

const MIB = 2 ** 20;
const MAX_STDERR_CHARACTERS = 64_000;
const MEMORY_CHECK_MS = 100;
const WINDOWS = process.platform === "win32";

/** The absolute path of a program. Relative PATH entries are skipped: they could lead into a repository. */
export function findProgram(name: string): string | undefined {
  for (const folder of (process.env.PATH ?? "").split(delimiter).filter(isAbsolute)) {
    const path = join(folder, WINDOWS ? `${name}.exe` : name);
    try {
      if (!statSync(path, { throwIfNoEntry: false })?.isFile()) continue;
      accessSync(path, constants.X_OK);
      return path;
    } catch {
      continue;
    }
  }
  return undefined;
}

/** Each program, with its memory when that was last looked at. */
const running = new Map<ChildProcess, number>();

/** Of programs that are too much together, the largest gives way. */
function crowdsOthersOut(bytes: number): boolean {
  const sizes = [...running.values()];
  return sizes.reduce((sum, size) => sum + size, 0) > LIMITS.allProgramsBytes && bytes === Math.max(...sizes);
}

function killWithHelpers(child: ChildProcess): void {
  try {
    if (WINDOWS || child.pid === undefined) child.kill("SIGKILL");
    else process.kill(-child.pid, "SIGKILL");
  } catch {
    // The program has ended already.
  }
}

process.on("exit", () => [...running.keys()].forEach(killWithHelpers));

async function residentBytes(child: ChildProcess): Promise<number> {
  const status = await readFile(`/proc/${child.pid}/status`, "utf8").catch(() => "");
  return Number(/VmRSS:\s*(\d+)/.exec(status)?.[1] ?? 0) * 1024;
}

/** Runs a program with no shell, no terminal, a clean environment, and limits. Rejects with a ProgramError. */
export function runProgram(name: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  const { timeoutMs = 90_000, maxOutputBytes = 128 * MIB, maxMemoryBytes = LIMITS.programBytes, signal } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const path = findProgram(name);
    if (!path) throw new ProgramError(`${name} is not installed, or not on PATH`, "missing");
    const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, ...options.env } as object;
    const child = spawn(path, args, { cwd: options.cwd, env: env as NodeJS.ProcessEnv, detached: !WINDOWS });
    running.set(child, 0);

    const release = () => {
      running.delete(child);
      clearTimeout(deadline);
      clearInterval(memoryWatch);
      signal?.removeEventListener("abort", abort);
    };
    const stop = (error: unknown) => {
      if (running.has(child)) killWithHelpers(child);
      release();
      reject(error);
    };
    const abort = () => stop(signal?.reason);
    const deadline = setTimeout(() => {
      stop(new ProgramError(`${name} did not finish within ${timeoutMs / 1000} s`, "time"));
    }, timeoutMs);
    const memoryWatch = setInterval(() => {
      void residentBytes(child).then((bytes) => {
        if (!running.has(child)) return;
        running.set(child, bytes);
        if (bytes > maxMemoryBytes) stop(new ProgramError(`${name} used over ${maxMemoryBytes / MIB} MiB`, "memory"));
        else if (crowdsOthersOut(bytes)) stop(new ProgramError(`${name} was stopped for want of memory`, "killed"));
      });
    }, MEMORY_CHECK_MS);
    signal?.addEventListener("abort", abort);

    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    child.stdout.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxOutputBytes) chunks.push(chunk);
      else stop(new ProgramError(`${name} wrote over ${maxOutputBytes / MIB} MiB`, "output"));
    });
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      stderr = (stderr + chunk).slice(-MAX_STDERR_CHARACTERS);
    });
    // A program may exit without reading its input.
    child.stdin.on("error", () => undefined).end(options.input);
    child.on("error", (error) => stop(new ProgramError(`${name} could not start: ${error.message}`, "missing")));
    child.on("close", (code, killedBy) => {
      release();
      if (killedBy) reject(new ProgramError(`${name} was ended by ${killedBy}`, "killed"));
      else resolve({ ok: code === 0, stdout: Buffer.concat(chunks), stderr });
    });
  });
}
