import { createContext, Script } from "node:vm";
import { LuaFactory, type LuaWasm } from "wasmoon";
import { BUILD, packageFile } from "@/server/base/package-file";
import { luaLiteral } from "./literal";
import { PRELUDE } from "./prelude";

const MAX_MEMORY_BYTES = 96 * 2 ** 20;
const QUICK_MEMORY_BYTES = 2 ** 19;
const TIME_LIMIT_MS = 1000;
/** Time to read the object is not the script's. */
const CHARACTERS_READ_PER_MS = 2000;

export interface Chunk {
  id: string;
  source: string;
  openLibs: boolean;
}

/** `silent`: it returned nothing that Argo CD can use. `unreadable`: the engine lacked the room or the CPU to tell. */
const OUTCOMES = ["answered", "silent", "error", "timeout", "memory", "unreadable"] as const;

export interface RunResult {
  outcome: (typeof OUTCOMES)[number];
  status?: string;
  message?: string;
}

const INVOKE = new Script("task()");
const watched: { task?: () => RunResult } = createContext({});

/** Counting instructions stops loops in Lua. This stops the rest, such as a pattern that backtracks. */
function withinTime(task: () => RunResult, milliseconds: number): RunResult | undefined {
  watched.task = task;
  try {
    return INVOKE.runInContext(watched, { timeout: Math.ceil(milliseconds) }) as RunResult;
  } catch {
    return undefined;
  }
}

/** One Lua engine with no access to files, programs or the network, and with limits on time and memory. */
export class Sandbox {
  readonly #lua: LuaWasm;
  readonly #allocator: number;
  readonly #compiled = new Set<string>();
  #bytesUsed = 0;
  #bytesAllowed = MAX_MEMORY_BYTES;
  #refusedMemory = false;
  #state: number;

  static async start(): Promise<Sandbox> {
    const wasm = packageFile(BUILD ? "glue.wasm" : "node_modules/wasmoon/dist/glue.wasm");
    return new Sandbox(await new LuaFactory(wasm).getLuaModule());
  }

  private constructor(lua: LuaWasm) {
    this.#lua = lua;
    this.#allocator = lua.module.addFunction(this.#allocate, "iiiii");
    this.#state = this.#newState();
  }

  /** The syntax error, if there is one. */
  compile({ id, source }: Chunk): string | undefined {
    if (this.#compiled.has(id)) return undefined;
    const { outcome, message } = this.#call("compile", id, source);
    if (outcome !== "silent") return message ?? "it is too large";
    this.#compiled.add(id);
    return undefined;
  }

  run(chunk: Chunk, object: unknown): RunResult {
    const fault = this.compile(chunk);
    if (fault) return { outcome: "error", message: fault };
    const objectSource = `return ${luaLiteral(object)}`;
    return this.#runQuickly(chunk, objectSource) ?? this.#runWatched(chunk, objectSource);
  }

  /** A watchdog costs more than most scripts, so each first runs without one, inside limits that keep it short. */
  #runQuickly(chunk: Chunk, objectSource: string): RunResult | undefined {
    if (objectSource.length > QUICK_MEMORY_BYTES / 8) return undefined;
    this.#refusedMemory = false;
    this.#bytesAllowed = this.#bytesUsed + QUICK_MEMORY_BYTES;
    const result = this.#judge(chunk, "quick", objectSource);
    this.#bytesAllowed = MAX_MEMORY_BYTES;
    return this.#refusedMemory || result.outcome === "timeout" || result.outcome === "unreadable" ? undefined : result;
  }

  #judge({ id, openLibs }: Chunk, pace: "quick" | "watched", objectSource: string): RunResult {
    return this.#call("judge", id, openLibs ? "open" : "closed", pace, objectSource);
  }

  #runWatched(chunk: Chunk, objectSource: string): RunResult {
    const limit = TIME_LIMIT_MS + objectSource.length / CHARACTERS_READ_PER_MS;
    for (const patience of [1, 4, 16]) {
      this.compile(chunk);
      const started = process.cpuUsage();
      const result = withinTime(() => this.#judge(chunk, "watched", objectSource), limit * patience);
      if (result) return result;
      this.#state = this.#newState();
      // A busy machine is not the script's fault.
      if (process.cpuUsage(started).user / 1000 > limit / 2) return { outcome: "timeout" };
    }
    return { outcome: "unreadable" };
  }

  /** A state that was stopped midway cannot even be closed, so its memory is written off. */
  #newState(): number {
    const lua = this.#lua;
    this.#bytesUsed = 0;
    this.#compiled.clear();
    const state = lua.lua_newstate(this.#allocator, null);
    lua.luaL_openlibs(state);
    const failed =
      lua.luaL_loadbufferx(state, PRELUDE, Buffer.byteLength(PRELUDE), "=prelude", "t") ||
      lua.lua_pcallk(state, 0, 0, 0, 0, null);
    if (failed) throw new Error(`The Lua sandbox could not start: ${lua.lua_tolstring(state, -1, null)}`);
    return state;
  }

  readonly #allocate = (_: number, pointer: number, oldSize: number, newSize: number): number => {
    const { module } = this.#lua;
    const growth = pointer ? newSize - oldSize : newSize;
    if (newSize < 0 || (growth > 0 && this.#bytesUsed + growth > this.#bytesAllowed)) {
      this.#refusedMemory = true;
      return 0;
    }
    if (newSize === 0) module._free(pointer);
    const moved = newSize === 0 ? 0 : module._realloc(pointer, newSize);
    if (moved || newSize === 0) this.#bytesUsed += growth;
    return moved;
  };

  #call(name: "compile" | "judge", ...texts: string[]): RunResult {
    const lua = this.#lua;
    const state = this.#state;
    // Running out of memory while pushing an argument would be outside Lua's protection.
    if (texts.some((text) => text.length > MAX_MEMORY_BYTES / 8)) return { outcome: "unreadable" };
    lua.lua_getglobal(state, name);
    for (const text of texts) lua.lua_pushstring(state, text);
    const failed = lua.lua_pcallk(state, texts.length, 3, 0, 0, null);
    const [word, status, message] = failed
      ? []
      : [1, 2, 3].map((index) => (lua.lua_isstring(state, index) ? lua.lua_tolstring(state, index, null) : undefined));
    lua.lua_settop(state, 0);
    return { outcome: OUTCOMES.find((outcome) => outcome === word) ?? "unreadable", status, message };
  }
}
