export interface Pace {
  /** How long a burst gets to arrive before the first run. */
  settleMs: number;
  /** The pause after a run that took this long. */
  restMs(tookMs: number): number;
}

/**
 * Analysis gets about a quarter of a core while that keeps a change's wait under 150 ms, and over time never more than
 * half. The rest follows the usual pass, so that one new structure does not hold statuses up twice as long.
 */
export function livePace(): Pace {
  let usualMs = 0;
  return {
    settleMs: 25,
    restMs(tookMs) {
      usualMs += (tookMs - usualMs) / 16;
      return Math.max(usualMs, Math.min(usualMs * 3, 150), 100);
    },
  };
}

/** Runs a task soon after it is asked for: never twice at once, and once for all the requests that came meanwhile. */
export class Pacer {
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #isWanted = false;
  #isStopped = false;
  #restsUntil = 0;

  /** The task must not throw. */
  constructor(
    private readonly task: () => void | Promise<void>,
    private readonly pace: Pace,
  ) {}

  request(): void {
    this.#isWanted = true;
    if (this.#timer || this.#running || this.#isStopped) return;
    const wait = Math.max(this.pace.settleMs, this.#restsUntil - performance.now());
    this.#timer = setTimeout(() => void (this.#running = this.#run()), wait);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  async #run(): Promise<void> {
    const startedAt = performance.now();
    this.#isWanted = false;
    await this.task();
    this.#restsUntil = performance.now() + this.pace.restMs(performance.now() - startedAt);
    this.#timer = this.#running = undefined;
    if (this.#isWanted) this.request();
  }
}
