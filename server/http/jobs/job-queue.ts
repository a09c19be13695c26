import pLimit from "p-limit";
import { OnDemandThread } from "@/server/base/threads/on-demand-thread";
import type { Remote } from "@/server/base/threads/thread";
import type { SourceOptions } from "@/server/engine/options";
import { Refusal } from "../refusal";
import type { JobWorker, Outcome } from "./job-worker";

/** Besides the job that runs. */
export const MOST_WAITING = 8;
const IDLE_MS = 60_000;
/** A cancelled job that ends within this time leaves its thread, and what that has cached, to the next job. */
const CANCEL_PATIENCE_MS = 1000;

export type Job = (worker: Remote<JobWorker>) => Promise<Outcome>;

/** Runs jobs one at a time, on a thread that lives only while it is in use. */
export class JobQueue {
  readonly #thread = new OnDemandThread<JobWorker>({ entry: "server/http/jobs/job-worker.ts", idleMs: IDLE_MS });
  readonly #inTurn = pLimit(1);
  /** The requests whose jobs wait or run. One that was aborted takes no place. */
  readonly #requests = new Set<{ signal: AbortSignal }>();

  /** `name` is what the jobs are called in a refusal. */
  constructor(
    private readonly name: string,
    private readonly options: SourceOptions,
  ) {}

  /** Gives the answer as JSON. */
  async run(signal: AbortSignal, job: Job): Promise<Uint8Array> {
    if ([...this.#requests].filter((request) => !request.signal.aborted).length > MOST_WAITING)
      throw new Refusal(503, `Too many ${this.name} are waiting. Try again in a moment.`);
    const request = { signal };
    this.#requests.add(request);
    const outcome = await this.#inTurn(() => this.#runNow(signal, job)).finally(() => this.#requests.delete(request));
    if ("json" in outcome) return outcome.json;
    throw new Refusal(outcome.status, outcome.message);
  }

  stop(): Promise<void> {
    this.#inTurn.clearQueue();
    return this.#thread.stop();
  }

  async #runNow(signal: AbortSignal, job: Job): Promise<Outcome> {
    signal.throwIfAborted();
    return this.#thread.use(async ({ call: worker }) => {
      let deadline: NodeJS.Timeout | undefined;
      const cancel = () => {
        worker.cancel().catch(() => {});
        deadline = setTimeout(() => void this.#thread.stop(), CANCEL_PATIENCE_MS);
      };
      signal.addEventListener("abort", cancel);
      try {
        await worker.begin(this.options);
        return await job(worker);
      } finally {
        signal.removeEventListener("abort", cancel);
        clearTimeout(deadline);
      }
    });
  }
}
