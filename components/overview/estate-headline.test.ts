import { expect, test } from "vitest";
import { unit } from "@/e2e/support/layout/views";
import { freshnessOf } from "@/components/data/freshness";
import { estateHeadline } from "./estate-headline";

const cluster = (id, state) => ({ id, connection: { state, since: 5 }, gaps: [] });
const story = (when, severity) => ({ when, severity, unit: "shop", heldUp: { units: [], resources: 0 } });
const estate = (changes) => ({
  live: true,
  units: [unit("shop")],
  stories: [],
  unresolved: [],
  loading: [],
  clusters: [cluster("in-cluster", "live")],
  ...changes,
});

test.each([
  ["a healthy cluster whose repository would not bootstrap", { stories: [story("rebuild", "error")] }, "ok"],
  ["an error now", { stories: [story("now", "warning"), story("now", "error")] }, "bad"],
  ["a warning about a rebuild, from Git alone", { live: false, stories: [story("rebuild", "warning")] }, "warn"],
  ["a unit that is unknown", { units: [unit("shop"), unit("edge", { state: "unknown" })] }, "unknown"],
  ["Git with a source unread", { live: false, unresolved: [{ reason: "offline" }] }, "unknown"],
  ["a live unit that was not read", { units: [unit("shop", { reading: "unread" })] }, "unknown"],
  ["Git with a unit that is broken", { live: false, units: [unit("a"), unit("b", { reading: "broken" })] }, "unknown"],
  ["an ignored finding", { ignoredAlarms: 1 }, "unknown"],
  ["units that may not be read", { clusters: [{ ...cluster("in-cluster", "live"), hidesUnits: true }] }, "unknown"],
  ["a unit that waits for a person", { units: [unit("shop", { state: "waits-for-person" })] }, "busy"],
  ["a partial read", { loading: ["Git"] }, "busy"],
  ["a lost cluster", { clusters: [cluster("in-cluster", "lost"), cluster("edge", "live")] }, "unknown"],
])("the verdict on %s", (_, changes, tone) => {
  const shown = estate(changes);
  expect(estateHeadline(shown, freshnessOf(shown, undefined).stale).mark.tone).toBe(tone);
});

test("a lost server makes everything stale, and a lost destination only itself", () => {
  expect(freshnessOf(estate({}), 9)).toMatchObject({ stale: true, since: 9, mark: { word: "disconnected" } });
  const hub = estate({ clusters: [cluster("in-cluster", "live"), cluster("edge", "lost")] });
  expect(freshnessOf(hub, undefined)).toMatchObject({
    stale: false,
    mark: { tone: "warn" },
    warning: expect.stringContaining("edge"),
  });
});

test("a lost cluster keeps its last counts", () => {
  const units = ["a", "b", "c"].map((name) => unit(name, { state: "unknown", lastSeen: "ready" }));
  expect(estateHeadline(estate({ units }), true).detail).toBe("Last seen: 3 of 3 units ready.");
});
