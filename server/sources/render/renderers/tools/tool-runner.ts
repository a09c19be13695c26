import { statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { LimitFunction } from "p-limit";
import type { DiskShares } from "@/server/base/disk-shares";
import { digest } from "@/server/base/disk-store";
import { LIMITS } from "@/server/base/limits";
import type { AgingCache } from "@/server/base/memo";
import { makePrivateFolder } from "@/server/base/private-folder";
import { findProgram, ProgramError, runProgram, type RunOptions } from "@/server/base/run-program";
import { Broken, MissingProgram, Unavailable } from "@/server/base/source-errors";
import type { Stage } from "@/server/sources/render/stage/stage";
import type { RenderCache } from "./render-cache";

export type Tool = "helm" | "kustomize" | "jsonnet";

export interface ToolOutput {
  ok: boolean;
  /** The program's output, or its error text. Either may hold a Secret's value. */
  text: string;
  /** A digest of all that went into it. */
  key: string;
}

/** The last call with some input, if it ran into a limit. */
interface Stopped {
  error?: Error;
  until: number;
}

/** Input that ran into a limit is left alone this long, or it would hold up every later render. */
const REST_MS = 10 * 60_000;

/** Nothing can listen on port 0, so a URL that staging overlooked still leads nowhere. */
const NO_PROXY_HERE = "http://127.0.0.1:0";

function sealedEnvironment(folder: string): Record<string, string> {
  const home = join(folder, ".home");
  return {
    HOME: home,
    USERPROFILE: home,
    TMPDIR: folder,
    KUBECONFIG: join(home, "none"),
    HTTP_PROXY: NO_PROXY_HERE,
    HTTPS_PROXY: NO_PROXY_HERE,
    GIT_ALLOW_PROTOCOL: "none",
    // These calls are short and run side by side: fewer threads and collections make each cheaper.
    GOMAXPROCS: "1",
    GOGC: "400",
    GOMEMLIMIT: String(LIMITS.programBytes / 2),
  };
}

/** Runs the renderers on a private copy of their input, unless the same input was rendered before. */
export class ToolRunner {
  readonly #installed = new Map<Tool, { program: string; build: string }>();

  constructor(
    private readonly diskCache: RenderCache,
    private readonly limit: LimitFunction,
    private readonly cache: AgingCache,
    private readonly options: Pick<RunOptions, "timeoutMs" | "signal">,
    private readonly disk?: DiskShares,
    private readonly share?: string,
  ) {}

  /** What it writes to the cache counts against this tenant. */
  forShare(share: string | undefined): ToolRunner {
    return share === undefined
      ? this
      : new ToolRunner(this.diskCache, this.limit, this.cache, this.options, this.disk, share);
  }

  /** The file's size and date stand for its version, which it would take a call to learn. */
  #find(tool: Tool): { program: string; build: string } {
    const known = this.#installed.get(tool);
    if (known) return known;
    const program = tool === "kustomize" && !findProgram(tool) ? "kubectl" : tool;
    const path = findProgram(program);
    if (!path) throw new MissingProgram(tool);
    const { size, mtimeMs } = statSync(path);
    const found = { program, build: `${path} ${size} ${mtimeMs}` };
    this.#installed.set(tool, found);
    return found;
  }

  async #call(program: string, args: string[], stage: Stage, stopped: Stopped): Promise<Omit<ToolOutput, "key">> {
    this.options.signal?.throwIfAborted();
    let folder: string | undefined;
    try {
      folder = makePrivateFolder();
      stage.writeTo(folder);
      const options = {
        ...this.options,
        cwd: folder,
        env: sealedEnvironment(folder),
        maxOutputBytes: LIMITS.outputBytes,
      };
      const { ok, stdout, stderr } = await runProgram(
        program,
        program === "kubectl" ? ["kustomize", ...args.slice(1)] : args,
        options,
      );
      return { ok, text: ok ? stdout.toString() : stderr.replaceAll(`${folder}/`, "").replaceAll(folder, ".") };
    } catch (error) {
      this.options.signal?.throwIfAborted();
      if (!(error instanceof ProgramError))
        throw new Unavailable(`${program} could not be given its input: ${(error as NodeJS.ErrnoException).code}.`);
      const isInputsFault = error.reason === "output" || error.reason === "memory";
      stopped.error = new (isInputsFault ? Broken : Unavailable)(`${error.message}.`);
      if (isInputsFault || error.reason === "time") stopped.until = performance.now() + REST_MS;
      throw stopped.error;
    } finally {
      if (folder) await rm(folder, { recursive: true, force: true });
    }
  }

  /** Paths in `args` are relative to the stage. Throws Unavailable or Broken if the program gives no answer. */
  async run(tool: Tool, args: string[], stage: Stage): Promise<ToolOutput> {
    const { program, build } = this.#find(tool);
    const key = digest(build, JSON.stringify(args), stage.digest());
    const stopped = this.cache.get(`stopped ${key}`, (): Stopped => ({ until: 0 }));
    if (performance.now() < stopped.until) throw stopped.error;
    return this.cache.get(`tool ${key}`, async () => {
      const cached = this.diskCache.read(key);
      if (cached !== undefined) return { key, ok: cached.startsWith("+"), text: cached.slice(1) };
      const { ok, text } = await this.limit(() => this.#call(program, args, stage, stopped));
      const path = this.diskCache.write(key, `${ok ? "+" : "-"}${text}`);
      await this.disk?.note(path, this.share);
      return { key, ok, text };
    });
  }
}
