import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { livePace, Pacer } from "./pacer";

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

it("rests little after one long pass, and as long as a pass when all are long", () => {
  const { restMs } = livePace();
  expect([40, 40, 1500, 40].map(restMs).every((rest) => rest <= 150)).toBe(true);
  expect(Array(100).fill(1500).map(restMs).at(-1)).toBeGreaterThan(1450);
});
