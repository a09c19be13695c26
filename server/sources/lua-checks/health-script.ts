import { createHash } from "node:crypto";
import { isHealth } from "@/lib/controllers/argocd/health/health-names";
import { probeScript, type Probing } from "@/lib/controllers/argocd/health/probe";
import type { ScriptAnswer } from "@/lib/model/cluster";
import { scrub } from "@/lib/kube/redact/scrub";
import { firstClosedUse, type ClosedUse } from "./lua/closed-libraries";
import { newerSyntaxIn, toChunk } from "./lua/dialect";
import type { Chunk, RunResult, Sandbox } from "./lua/sandbox";
import { tokenize, wordsOf } from "./lua/tokens";

/** After this many runs that used up their time or memory, a script is not run again. */
const MAX_OVERRUNS = 2;
const MAX_MESSAGE_CHARACTERS = 1000;

export interface ScriptFault {
  /** Within the script, from 1. */
  line?: number;
  text: string;
}

/** Stays the same in every release, since snapshots store verdicts under it. */
export function scriptIdOf(text: string, openLibs: boolean): string {
  return `lua-${createHash("sha256").update(`${openLibs}\n${text}`).digest("hex").slice(0, 16)}`;
}

/** Reads Lua's "script:3: what went wrong". */
export function parseFault(message = ""): ScriptFault {
  const [, line, text = message] = /^script:(\d+): (.*)/s.exec(message) ?? [];
  return { line: line ? Number(line) : undefined, text };
}

const OVERRUNS: Partial<Record<RunResult["outcome"], string>> = {
  timeout: "it does not finish within Argo CD's limit of 1 s",
  memory: "it uses too much memory",
};

/** What went wrong in a run, if anything did. */
function faultOf({ outcome, message }: RunResult): ScriptFault | undefined {
  const overrun = OVERRUNS[outcome];
  if (overrun) return { text: overrun };
  return outcome === "error" ? parseFault(message) : undefined;
}

const safe = (message: string) => scrub(message.slice(0, 8 * MAX_MESSAGE_CHARACTERS)).slice(0, MAX_MESSAGE_CHARACTERS);

/** One user's script, ready to run. */
export class HealthScript {
  readonly id: string;
  readonly words: ReturnType<typeof wordsOf>;
  readonly syntaxError?: ScriptFault;
  readonly closedUse?: ClosedUse;
  readonly #sandbox: Sandbox;
  readonly #chunk: Chunk;
  readonly #probings = new Map<string, Probing>();
  #overruns = 0;

  constructor(sandbox: Sandbox, text: string, openLibs: boolean) {
    const tokens = tokenize(text);
    this.id = scriptIdOf(text, openLibs);
    this.words = wordsOf(tokens);
    this.closedUse = firstClosedUse(tokens, openLibs);
    this.#sandbox = sandbox;
    this.#chunk = { id: this.id, source: toChunk(tokens), openLibs };
    const newer = newerSyntaxIn(tokens);
    const refusal = newer ? `script:${newer.line}: '${newer.text}' is not Lua 5.1` : sandbox.compile(this.#chunk);
    if (refusal) this.syntaxError = parseFault(refusal);
  }

  /** What the script lets through for a kind. One that was stopped for hanging is broken for every kind. */
  probe(group: string, kind: string): Probing {
    const key = `${group}/${kind}`;
    const hung = this.isStopped() ? [...this.#probings.values()].find(({ result }) => result.broken) : undefined;
    const probing = this.#probings.get(key) ?? hung ?? probeScript(this, group, kind);
    this.#probings.set(key, probing);
    return probing;
  }

  /** Absent once the script has overrun too often. */
  run(object: unknown): RunResult | undefined {
    if (this.syntaxError)
      return { outcome: "error", message: `script:${this.syntaxError.line ?? 1}: ${this.syntaxError.text}` };
    if (this.isStopped()) return undefined;
    const result = this.#sandbox.run(this.#chunk, object);
    if (result.outcome in OVERRUNS) this.#overruns++;
    return result;
  }

  isStopped(): boolean {
    return this.#overruns >= MAX_OVERRUNS;
  }

  /** What Argo CD would make of the object. Absent where Wavegate cannot tell. */
  answer(object: unknown): ScriptAnswer | undefined {
    const result = this.run(object);
    if (!result || result.outcome === "unreadable") return undefined;
    const fault = faultOf(result);
    if (fault) {
      if (this.closedUse?.closedBy === "sandbox" && !this.syntaxError) return undefined;
      return { failed: true, message: safe(fault.line ? `script:${fault.line}: ${fault.text}` : fault.text) };
    }
    if (result.outcome === "silent") return {};
    if (!isHealth(result.status)) return { health: "Unknown", message: "the script returned an invalid health status" };
    return result.message ? { health: result.status, message: safe(result.message) } : { health: result.status };
  }
}
