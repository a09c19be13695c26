/** The engine's thread: it holds the watchers, the analysis and the feeds, and answers the API. */
import { answerCalls } from "@/server/base/threads/answer-calls";
import { startEngine } from "@/server/engine/engine";
import { keepHeapSmall } from "@/server/engine/heap";
import type { HistoryOptions, SourceOptions } from "@/server/engine/options";
import { recordHistory } from "@/server/features/history/open-history";
import { moveScriptsToThreads } from "@/server/sources/script-threads/trials";
import { createApi } from "../api";
import { createJobs, type Jobs } from "../jobs/jobs";
import type { Services } from "../route";
import { relayTo, type Api } from "./request-relay";

/** What to serve. */
export type Subject = (SourceOptions & HistoryOptions) | "demo";

async function startServices(subject: Subject): Promise<Services> {
  if (subject === "demo") return (await import("@/server/features/demo/start-demo")).startDemo();
  moveScriptsToThreads(() => services?.engine.reloadSettings());
  const engine = await startEngine(subject);
  return { engine, history: await recordHistory(engine, subject) };
}

let services: Services | undefined;
let jobs: Jobs | undefined;
let api: Api = () => Promise.reject(new Error("The engine has not been started."));

const functions = {
  ...relayTo((request) => api(request)),
  async start(subject: Subject) {
    services = await startServices(subject);
    keepHeapSmall(services.engine);
    jobs = createJobs(services.engine.options);
    api = createApi(services, jobs);
  },
  async close() {
    // The history goes first: a source that hangs must not keep its file open.
    await Promise.all([services?.history?.close(), services?.engine.close(), jobs?.stop()]);
  },
};

export type EngineWorker = typeof functions;

answerCalls(functions);
