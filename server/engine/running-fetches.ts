import { listSome } from "@/lib/model/names";

const OVERDUE_MS = 10_000;

/** The requests to Git hosts and chart repositories that renders have started, and do not wait for. */
export class RunningFetches {
  readonly #running = new Set<{ source: string; since: number }>();

  /** `onNews` is called when an answer would change a render. */
  constructor(private readonly onNews: () => void) {}

  /** Gives the function to call when the request ends. */
  start(source: string): (isNews: boolean) => void {
    const request = { source, since: performance.now() };
    this.#running.add(request);
    return (isNews) => {
      this.#running.delete(request);
      if (isNews) this.onNews();
    };
  }

  notices(): string[] {
    const overdue = [...this.#running].filter(({ since }) => performance.now() - since > OVERDUE_MS);
    if (overdue.length === 0) return [];
    const sources = listSome([...new Set(overdue.map(({ source }) => source))], 3);
    return [`Fetching ${sources} is taking long, so the units that read from there may be out of date.`];
  }
}
