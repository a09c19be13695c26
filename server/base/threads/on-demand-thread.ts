import { Thread, type ThreadOptions } from "./thread";

/** A worker that starts when it is needed, and gives its memory back when it has been idle. One that dies is replaced. */
export class OnDemandThread<Functions> {
  #thread: Thread<Functions> | undefined;
  #users = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  /** Without `idleMs`, the worker is kept. */
  constructor(private readonly options: ThreadOptions & { idleMs?: number }) {}

  async use<Result>(work: (thread: Thread<Functions>) => Promise<Result>): Promise<Result> {
    const thread = (this.#thread ??= this.#start());
    clearTimeout(this.#idleTimer);
    this.#users++;
    thread.holdProcess(true);
    try {
      return await work(thread);
    } finally {
      if (--this.#users === 0) {
        this.#thread?.holdProcess(false);
        const { idleMs } = this.options;
        if (idleMs !== undefined) this.#idleTimer = setTimeout(() => void this.stop(), idleMs).unref();
      }
    }
  }

  /** Ends the worker, whatever it is doing. The next use starts another. */
  async stop(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.stop();
  }

  #start(): Thread<Functions> {
    const thread = new Thread<Functions>(this.options);
    void thread.ended.then(() => {
      if (this.#thread === thread) this.#thread = undefined;
    });
    return thread;
  }
}
