import type { RenderProgress } from "./options";

/** Counts each unit once, however many alternatives hold it. */
export class Progress {
  readonly #expected = new Set<string>();
  readonly #done = new Set<string>();

  constructor(private readonly report?: (progress: RenderProgress) => void) {}

  expect(unit: string): void {
    this.#expected.add(unit);
  }

  finish(unit: string): void {
    if (this.#done.has(unit)) return;
    this.report?.({ done: this.#done.add(unit).size, total: this.#expected.size, unit });
  }
}
