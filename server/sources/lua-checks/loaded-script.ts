import { LRUCache } from "lru-cache";
import { once } from "@/lib/base/collections";
import type { Probing } from "@/lib/controllers/argocd/health/probe";
import type { Verdicts } from "@/lib/model/judge";
import { ScriptThreads } from "../script-threads/script-threads";
import { areScriptsOnThreads, followTrial } from "../script-threads/trials";
import { HealthScript, scriptIdOf } from "./health-script";
import type { LuaSource, LuaTasks } from "./lua-worker";

/** A user's Lua script, wherever it runs. */
export interface LoadedScript extends Pick<HealthScript, "id" | "words" | "syntaxError" | "closedUse" | "probe"> {
  /** Changes when `probe` has a new result to give. */
  trialsEnded(): number;
  verdicts(object: unknown): Verdicts | undefined | Promise<Verdicts | undefined>;
}

const NOT_TRIED: Probing = { result: { proves: "unknown", weakness: "Wavegate has not finished trying it" } };

const sandbox = once(async () => (await import("./lua/sandbox")).Sandbox.start());
const threads = once(() => new ScriptThreads<LuaTasks>("server/sources/lua-checks/lua-worker.ts"));

async function loadInPlace({ id, text, openLibs }: LuaSource): Promise<LoadedScript> {
  const script = new HealthScript(await sandbox(), text, openLibs);
  const { words, syntaxError, closedUse } = script;
  return {
    ...{ id, words, syntaxError, closedUse },
    probe: (group, kind) => script.probe(group, kind),
    trialsEnded: () => 0,
    verdicts(object) {
      const answer = script.answer(object);
      return answer && { [id]: answer };
    },
  };
}

async function loadOnThreads(source: LuaSource): Promise<LoadedScript> {
  const { id } = source;
  const compiled = await threads().run({ script: id }, "compile", source);
  if (!compiled) throw new Error("a Lua script ends the thread that compiles it");
  const probings = new Map<string, Probing>();
  let trialsEnded = 0;
  // A thread forgets that when it is let go.
  let isStopped = false;
  async function tryOn(group: string, kind: string) {
    probings.set(`${group}/${kind}`, NOT_TRIED);
    const probing = await threads().run({ script: id, isTrial: true }, "probe", source, group, kind);
    probings.set(`${group}/${kind}`, probing ?? NOT_TRIED);
    trialsEnded++;
  }
  return {
    id,
    ...compiled,
    probe(group, kind) {
      const probing = probings.get(`${group}/${kind}`);
      if (!probing) followTrial(tryOn(group, kind));
      return probing ?? NOT_TRIED;
    },
    trialsEnded: () => trialsEnded,
    async verdicts(object) {
      const run = isStopped ? undefined : await threads().run({ script: id }, "answer", source, object);
      isStopped ||= run?.isStopped ?? false;
      return run?.answer && { [id]: run.answer };
    },
  };
}

/** Scripts are kept across reloads, so that each is tried once, and one that hangs stays stopped. */
const scripts = new LRUCache<string, Promise<LoadedScript>, LuaSource>({
  max: 2000,
  memoMethod: (_id, _stale, { context }) => (areScriptsOnThreads() ? loadOnThreads : loadInPlace)(context),
});

export function loadScript(text: string, openLibs: boolean): Promise<LoadedScript> {
  const id = scriptIdOf(text, openLibs);
  const script = scripts.memo(id, { context: { id, text, openLibs } });
  script.catch(() => scripts.delete(id));
  return script;
}
