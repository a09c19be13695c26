import { afterEach, expect, it, vi } from "vitest";
import { eventStream } from "./event-stream";
import { changesOf } from "@/e2e/support/http/api";

afterEach(() => vi.useRealTimers());

function feedOfLargeChanges() {
  const listeners = new Set();
  let version = 0;
  return {
    listeners,
    greeting: () => ({ version }),
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    change() {
      const change = { after: version, version: ++version, padding: "x".repeat(100_000) };
      for (const listener of listeners) listener(change);
    },
  };
}

it("a viewer that stops reading delays nobody, and is told to fetch again", async () => {
  const feed = feedOfLargeChanges();
  const [quick, slow] = [0, 1].map(() => eventStream(feed, new AbortController().signal));
  const heard = changesOf(quick);
  expect((await heard.next()).value).toEqual({ version: 0 });
  for (let version = 1; version <= 100; version++) {
    feed.change();
    expect((await heard.next()).value.version).toBe(version);
  }
  const late = [];
  for await (const change of changesOf(slow)) if (late.push(change) && change.version === 100) break;
  expect(late.length).toBeLessThan(15);
  expect(late.at(-1)).toEqual({ version: 100 });
  await heard.return();
  await vi.waitUntil(() => feed.listeners.size === 0);
});

it("beats every 5 s, until the viewer leaves", async () => {
  vi.useFakeTimers({ now: 0 });
  const [feed, viewer] = [feedOfLargeChanges(), new AbortController()];
  const reader = eventStream(feed, viewer.signal).body.getReader();
  await Promise.all([reader.read(), reader.read()]);
  vi.advanceTimersByTime(5000);
  expect(String((await reader.read()).value)).toBe('event: beat\ndata: {"now":5000}\n\n');
  viewer.abort();
  expect([feed.listeners.size, vi.getTimerCount()]).toEqual([0, 0]);
});
