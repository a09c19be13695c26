import { once } from "@/lib/base/collections";
import { ScriptThreads } from "../script-threads/script-threads";
import { areScriptsOnThreads } from "../script-threads/trials";
import { CEL_TASKS } from "./cel-tasks";

type Tasks = typeof CEL_TASKS;

const threads = once(() => new ScriptThreads<Tasks>("server/sources/cel-checks/cel-worker.ts"));

/** Runs a task for the expression with this id: in place or, in a server, on another thread. */
export function runCel<Name extends keyof Tasks>(
  id: string,
  task: Name,
  ...args: Parameters<Tasks[Name]>
): ReturnType<Tasks[Name]> | Promise<ReturnType<Tasks[Name]> | undefined> {
  if (areScriptsOnThreads()) return threads().run({ script: id, isTrial: task !== "verdicts" }, task, ...args);
  return (CEL_TASKS[task] as (...given: unknown[]) => unknown)(...args) as ReturnType<Tasks[Name]>;
}
