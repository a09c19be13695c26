/** A thread that runs users' Lua. */
import { LRUCache } from "lru-cache";
import { answerTasks } from "../script-threads/answer-tasks";
import { HealthScript } from "./health-script";
import { Sandbox } from "./lua/sandbox";

export interface LuaSource {
  id: string;
  text: string;
  openLibs: boolean;
}

const sandbox = await Sandbox.start();
const scripts = new LRUCache<string, HealthScript, LuaSource>({
  max: 2000,
  memoMethod: (_id, _stale, { context }) => new HealthScript(sandbox, context.text, context.openLibs),
});
const scriptOf = (source: LuaSource) => scripts.memo(source.id, { context: source });

const tasks = {
  compile(source: LuaSource) {
    const { words, syntaxError, closedUse } = scriptOf(source);
    return { words, syntaxError, closedUse };
  },
  probe: (source: LuaSource, group: string, kind: string) => scriptOf(source).probe(group, kind),
  answer(source: LuaSource, object: unknown) {
    const script = scriptOf(source);
    return { answer: script.answer(object), isStopped: script.isStopped() };
  },
};

export type LuaTasks = typeof tasks;

answerTasks(tasks);
