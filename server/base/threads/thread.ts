import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker, type ResourceLimits } from "node:worker_threads";
import { createBirpc, type BirpcReturn } from "birpc";
import { BUILD, packageFile } from "../package-file";

/** The functions of a worker, as its parent calls them. Arguments and results are copied. */
export type Remote<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface ThreadOptions {
  /** A source file that calls `answerCalls`. scripts/build-cli.mjs must list it. */
  entry: string;
  limits?: ResourceLimits;
  /** The worker finds it in `workerData.data`. */
  data?: unknown;
}

/** A worker that has not left by then is computing, and is terminated. */
const EXIT_PATIENCE_MS = 250;

function startWorker({ entry, limits: resourceLimits, data }: ThreadOptions): Worker {
  if (BUILD) return new Worker(packageFile(`${basename(entry, ".ts")}.mjs`), { resourceLimits, workerData: { data } });
  const workerData = { data, entry: pathToFileURL(packageFile(entry)).href, tsconfig: packageFile("tsconfig.json") };
  return new Worker(packageFile("server/base/threads/from-source.mjs"), { resourceLimits, workerData, execArgv: [] });
}

/** One worker thread. When it ends, every call that it has not answered is rejected. */
export class Thread<Functions> {
  readonly call: Remote<Functions>;
  /** Resolves when the worker has ended: to the cause, unless `stop` ended it. */
  readonly ended: Promise<Error | undefined>;
  readonly #worker: Worker;
  readonly #rpc: BirpcReturn<{ exit(): void }, object>;
  #isStopping = false;

  constructor(options: ThreadOptions) {
    const worker = (this.#worker = startWorker(options));
    this.#rpc = createBirpc<{ exit(): void }, object>(
      {},
      {
        post: (message) => worker.postMessage(message),
        on: (receive) => void worker.on("message", receive),
        timeout: -1,
      },
    );
    this.call = this.#rpc as Remote<Functions>;
    let failure: Error | undefined;
    worker.on("error", (error) => (failure = error));
    this.ended = new Promise((resolve) =>
      worker.on("exit", (status) => {
        const cause = failure ?? new Error(`The thread ended with status ${status}.`);
        this.#rpc.$close(cause);
        resolve(this.#isStopping ? undefined : cause);
      }),
    );
  }

  /** Whether the worker keeps the process alive, as it does at first. */
  holdProcess(holds: boolean): void {
    if (holds) this.#worker.ref();
    else this.#worker.unref();
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    if (!this.#rpc.$closed) void this.#rpc.exit.asEvent();
    const deadline = setTimeout(() => void this.#worker.terminate(), EXIT_PATIENCE_MS);
    this.holdProcess(true);
    await this.ended;
    clearTimeout(deadline);
  }
}
