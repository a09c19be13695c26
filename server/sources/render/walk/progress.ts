import type { RenderProgress } from "../options";

/** Counts each unit once, however many alternatives hold it. */
export class Progress {
  readonly #expected = new Set<string>();
  readonly #done = new Set<string>();
  #last = "";
  #fetching: readonly string[] | undefined;

  constructor(private readonly report?: (progress: RenderProgress) => void) {}

  expect(unit: string): void {
    this.#expected.add(unit);
  }

  finish(unit: string): void {
    if (this.#done.has(unit)) return;
    this.#done.add(unit);
    this.#last = unit;
    this.#tell();
  }

  waitFor(hosts: readonly string[]): void {
    this.#fetching = hosts.length > 0 ? hosts : undefined;
    this.#tell();
  }

  #tell(): void {
    this.report?.({ done: this.#done.size, total: this.#expected.size, unit: this.#last, fetching: this.#fetching });
  }
}
