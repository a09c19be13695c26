import { setTimeout as sleep } from "node:timers/promises";
import { Thread } from "@/server/base/threads/thread";
import type { EngineWorker, Subject } from "./engine-worker";
import { relayedApi } from "./request-relay";

/** A renderer or a Git host that hangs must not keep the thread, or the programs that it started, from ending. */
const CLOSE_PATIENCE_MS = 4000;

/** Starts an engine on a thread of its own. It rejects for a mistake in the options or the configuration. */
export async function startEngineThread(subject: Subject) {
  const thread = new Thread<EngineWorker>({ entry: "server/http/threads/engine-worker.ts" });
  await thread.call.start(subject).catch(async (error: unknown) => {
    await thread.stop();
    throw error;
  });
  return {
    api: relayedApi(thread.call),
    ended: thread.ended,
    async stop() {
      await Promise.race([thread.call.close().catch(() => {}), sleep(CLOSE_PATIENCE_MS, undefined, { ref: false })]);
      await thread.stop();
    },
  };
}
