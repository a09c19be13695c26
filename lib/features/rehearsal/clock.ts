export const NEVER = Infinity;

/** A step in the chain of causes that led to a milestone. */
export interface Link<Milestone> {
  at: number;
  milestone: Milestone;
  before?: Link<Milestone>;
}

/** Something that happens once, or never. */
export class Signal<Milestone> {
  at = NEVER;
  cause?: Link<Milestone>;
  listeners?: (() => void)[];

  get fired(): boolean {
    return this.at !== NEVER;
  }
}

/** A process yields what it waits for: some milliseconds, a signal, or a signal up to a deadline. */
export type Wait<Milestone> = number | Signal<Milestone> | { signal: Signal<Milestone>; until: number };

interface Task {
  at: number;
  order: number;
  run(): void;
}

const isEarlier = (a: Task, b: Task) => a.at < b.at || (a.at === b.at && a.order < b.order);

/** Runs processes in simulated time. What falls on one instant happens in the order in which it was planned. */
export class Clock<Milestone> {
  now = 0;
  /** What the running process last had to wait for. */
  cause: Link<Milestone> | undefined;
  readonly #heap: Task[] = [];
  #planned = 0;

  start(process: Iterator<Wait<Milestone>>): void {
    this.#resumeAt(this.now, process, this.cause);
  }

  /** Returns once nothing more can happen. */
  run(): void {
    for (let task = this.#pop(); task; task = this.#pop()) {
      this.now = task.at;
      task.run();
    }
  }

  mark(milestone: Milestone): void {
    this.cause = { at: this.now, milestone, before: this.cause };
  }

  fire(signal: Signal<Milestone>): void {
    if (signal.fired) return;
    signal.at = this.now;
    signal.cause = this.cause;
    for (const listener of signal.listeners ?? []) listener();
    signal.listeners = undefined;
  }

  firstOf(signals: readonly Signal<Milestone>[]): Signal<Milestone> {
    const earliest = signals.reduce((a, b) => (b.at < a.at ? b : a), new Signal<Milestone>());
    if (earliest.fired) return earliest;
    for (const signal of signals) (signal.listeners ??= []).push(() => this.fire(earliest));
    return earliest;
  }

  #step(process: Iterator<Wait<Milestone>>): void {
    for (let next = process.next(); !next.done; next = process.next()) {
      const wait = next.value;
      if (typeof wait === "number") {
        if (wait > 0) return this.#resumeAt(this.now + wait, process, this.cause);
        continue;
      }
      const { signal, until } = "signal" in wait ? wait : { signal: wait, until: NEVER };
      if (!signal.fired && until > this.now) return this.#suspend(process, signal, until);
    }
  }

  #suspend(process: Iterator<Wait<Milestone>>, signal: Signal<Milestone>, until: number): void {
    const { cause } = this;
    let timedOut = false;
    (signal.listeners ??= []).push(() => timedOut || this.#resumeAt(this.now, process, signal.cause));
    // The timeout is planned twice, so that a signal which fires at the very deadline is still in time.
    this.#plan(until, () =>
      this.#plan(until, () => {
        timedOut = !signal.fired;
        if (timedOut) this.#resumeAt(until, process, cause);
      }),
    );
  }

  #resumeAt(at: number, process: Iterator<Wait<Milestone>>, cause: Link<Milestone> | undefined): void {
    this.#plan(at, () => {
      this.cause = cause;
      this.#step(process);
    });
  }

  #plan(at: number, run: () => void): void {
    if (at === NEVER) return;
    const heap = this.#heap;
    const task = { at, order: this.#planned++, run };
    let index = heap.length;
    for (let parent = heap[(index - 1) >> 1]; parent && isEarlier(task, parent); parent = heap[(index - 1) >> 1]) {
      heap[index] = parent;
      index = (index - 1) >> 1;
    }
    heap[index] = task;
  }

  #pop(): Task | undefined {
    const heap = this.#heap;
    const [first] = heap;
    const last = heap.pop();
    if (!last || last === first) return first;
    let index = 0;
    for (;;) {
      const left = heap[2 * index + 1];
      const right = heap[2 * index + 2];
      const child = left && right && isEarlier(right, left) ? right : left;
      if (!child || !isEarlier(child, last)) break;
      heap[index] = child;
      index = 2 * index + (child === left ? 1 : 2);
    }
    heap[index] = last;
    return first;
  }
}
