import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Pacer } from "./pacer";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

it("runs once for a burst, rests by what the run took, and misses no request", async () => {
  const starts = [];
  const task = () => (starts.push(performance.now()), new Promise((resolve) => setTimeout(resolve, 100)));
  const pacer = new Pacer(task, { settleMs: 10, restMs: (took) => took * 3 });
  for (let step = 0; step < 10; step++) {
    pacer.request();
    await vi.advanceTimersByTimeAsync(5);
  }
  await vi.advanceTimersByTimeAsync(10_000);
  expect(starts).toEqual([10, 410]);

  pacer.request();
  await pacer.stop();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(starts).toHaveLength(2);
});
