import { describe, expect, it } from "vitest";
import { nextChange, ticksOf } from "./axis";
import { chartOf } from "./chart";
import { momentOfStory, syncMark } from "./outcome";
import { replayOf } from "./replay";
import { leakingGates, waveTimes } from "./statistics";
import { SyncTracker } from "./sync-tracker";
import { clockText, lengthText, offsetText } from "./words";

const UNIT = "Application/argocd/tls";
const cause = { group: "operators.coreos.com", kind: "Subscription", name: "cert-manager" };
const PROGRESS = {
  "not-started": {},
  waiting: { applied: true },
  "passed-not-ready": { applied: true, passed: true },
  "ran-ahead": { applied: true },
  done: { applied: true, passed: true, ready: true },
};

/** A Report of one unit, whose wave 0 holds an operator. */
function reportAt(second, phase, states, { startedAt = 10, attempt = 1, connection = "live", isPartial, reason } = {}) {
  const isEarly = states.includes("ran-ahead");
  const waves = states.map((state, wave) => ({
    ...{ id: `Sync:${wave}`, label: `Wave ${wave}`, state, progress: PROGRESS[state] },
    gate: { leakingNow: isEarly && wave === 0 },
  }));
  const unit = { id: UNIT, ref: {}, controller: "argocd", cluster: "in-cluster", waves };
  return {
    now: second * 1000,
    clusters: [{ id: "in-cluster", connection: { state: connection } }],
    units: () => [{ ...unit, sync: { phase, startedAt: startedAt * 1000, attempt, isPartial } }],
    operators: () => [{ ref: cause, ready: states[0] === "done" }],
    detail: () => ({
      findings: [{ id: "early", rule: "early-wave", severity: "error", cause, reason }],
      nodes: waves.map(({ id }) => ({ wave: id, findings: ["early"] })),
    }),
  };
}

/** Newest first. */
function track(...reports) {
  const [tracker, syncs] = [new SyncTracker(), new Map()];
  for (const report of reports) for (const sync of tracker.follow(report)) syncs.set(sync.from, sync);
  return [...syncs.values()].reverse();
}

const CALM = reportAt(0, "succeeded", ["done", "done"], { startedAt: -500 });
const EARLY = [
  reportAt(10, "running", ["waiting", "not-started"]),
  reportAt(12, "retrying", ["passed-not-ready", "ran-ahead"]),
  // A retry starts again from the first wave.
  reportAt(30, "running", ["waiting", "not-started"], { attempt: 2 }),
  reportAt(32, "retrying", ["passed-not-ready", "ran-ahead"], { attempt: 2 }),
  reportAt(60, "retrying", ["done", "ran-ahead"], { attempt: 2 }),
  reportAt(70, "succeeded", ["done", "done"], { attempt: 3 }),
];
const CLEAN = [
  reportAt(100, "running", ["waiting", "not-started"], { startedAt: 100 }),
  reportAt(120, "succeeded", ["done", "done"], { startedAt: 100 }),
];
const NOW = 200_000;
const textsOf = ({ milestones }) => Object.values(milestones).map((milestone) => milestone?.text);
const sentenceOf = (sync, gaps = []) => chartOf(sync, { now: NOW, gaps }).overlaps[0].sentence;

describe("the chart", () => {
  it("tells when each wave was applied, passed and ready, across retries", () => {
    const [sync, ...others] = track(CALM, ...EARLY);
    const chart = chartOf(sync, { now: NOW });
    expect(others).toEqual([]);
    expect(chart.rows.map(textsOf)).toEqual([
      ["0:00", "0:02", "0:50"],
      ["0:02", "1:00", "1:00"],
    ]);
    expect(chart.rows.map(({ took, isSlowest }) => [took, isSlowest])).toEqual([
      ["50 s", true],
      ["10 s", false],
    ]);
    expect(chart.overlaps).toMatchObject([
      { sentence: "Wave 1 started 48 s before cert-manager was ready.", rows: [0, 1] },
    ]);
    expect(chartOf(sync, { now: NOW, attempt: 2 })).toMatchObject({ from: 30_000, to: 70_000, attempts: [] });
    expect(ticksOf(chart, 4)).toEqual([10_000, 40_000, 70_000]);
    expect([nextChange(chart, 12_000, 1), nextChange(chart, 12_000, -1)]).toEqual([30_000, 10_000]);
  });

  it("claims no more than was seen", () => {
    expect(sentenceOf(track(CALM, ...EARLY.slice(0, 2))[0])).toBe(
      "Wave 1 started 3 min 8 s ago, and cert-manager is still not ready.",
    );
    expect(sentenceOf(track(...EARLY.slice(3))[0])).toBe("Wave 1 started at least 28 s before cert-manager was ready.");
    expect(sentenceOf(track(CALM, ...EARLY.slice(0, 2), ...CLEAN)[1])).toBe(
      "Wave 1 started before cert-manager was ready.",
    );

    const [sync] = track(CALM, ...EARLY);
    const gaps = [{ from: 40_000, to: 60_000 }];
    const [row] = chartOf(sync, { now: NOW, gaps }).rows;
    expect(sentenceOf(sync, gaps)).toBe("Wave 1 started at least 28 s before cert-manager was ready.");
    expect([row.took, row.milestones.ready.text]).toEqual(["over 30 s", "by 0:50"]);
    expect(row.bars.filter(({ from, to }) => from < 60_000 && to > 40_000)).toEqual([]);
  });

  it("says that a sync gave up, though a wave ran ahead and all came right afterwards", () => {
    const failed = reportAt(40, "failed", ["passed-not-ready", "ran-ahead"], { attempt: 2 });
    const [sync] = track(CALM, ...EARLY.slice(0, 2), failed, EARLY.at(-1));
    expect([sync.gaveUpAt, syncMark(sync).word]).toEqual([40_000, "gave up, Wave 1 started too early"]);
  });

  it("goes on through a self-heal while the operator is not ready", () => {
    const states = ["passed-not-ready", "ran-ahead"];
    const healing = reportAt(20, "running", states, { startedAt: 20, isPartial: true });
    const healed = reportAt(60, "succeeded", ["done", "done"], { startedAt: 20, isPartial: true });
    const syncs = track(CALM, EARLY[0], reportAt(12, "succeeded", states), healing, healed);
    expect(syncs.map((sync) => sentenceOf(sync))).toEqual(["Wave 1 started 48 s before cert-manager was ready."]);
  });

  it("measures an upgrade until the new spec is ready, though the old version serves all along", () => {
    const upgrading = (second) => reportAt(second, "succeeded", ["done", "ran-ahead"], { reason: "upgrade" });
    const [sync] = track(CALM, EARLY[0], upgrading(12), upgrading(20), reportAt(37, "succeeded", ["done", "done"]));
    expect(sentenceOf(sync)).toBe("Wave 1 started 25 s before cert-manager was ready at its new spec.");
  });

  it("has no sync for an operator that breaks later, or for a lost cluster", () => {
    const broken = reportAt(5, "succeeded", ["passed-not-ready", "done"], { startedAt: -500 });
    expect(track(CALM, broken, reportAt(10, "running", ["waiting", "not-started"], { connection: "lost" }))).toEqual(
      [],
    );
  });
});

describe("a replay", () => {
  const syncs = track(CALM, ...EARLY, ...CLEAN);
  const timeline = { now: NOW, earliest: 0, syncs, gaps: [{ from: 40_000, to: 50_000 }] };

  it("shows the sync of its moment, and keeps a drag within that sync and out of gaps", () => {
    expect([undefined, 100_000, 99_999, 1].map((at) => replayOf(timeline, at).sync.from)).toEqual([
      100_000, 100_000, 10_000, 10_000,
    ]);
    expect([0, 42_000, 48_000, 150_000].map(replayOf(timeline, 20_000).momentAt)).toEqual([
      10_000, 40_000, 50_000, 99_999,
    ]);
    expect(replayOf(timeline).momentAt(NOW)).toBeUndefined();
  });

  it("tells the axis and the table by the clock of its cursor", () => {
    const { chart } = replayOf(timeline, 20_000);
    expect(ticksOf(chart, 4).map((tick) => clockText(chart, tick))).toEqual(["00:00:30", "00:01:00"]);
    expect(textsOf(chart.rows[0])).toEqual(["00:00:10", "00:00:12", "00:01:00"]);
  });

  it("links a note to the moment shown, or to the early wave that is over, if that is recorded", () => {
    const story = (severity) => ({ when: "now", severity, findings: ["early"] });
    expect(["error", "note"].map((severity) => momentOfStory(story(severity), timeline, NOW))).toEqual([NOW, 12_000]);
    expect(momentOfStory(story("error"), { syncs: [] }, NOW)).toBeUndefined();
  });

  it("keeps the chart of a sync whose moments are forgotten", () => {
    expect(replayOf({ ...timeline, earliest: 90_000 }, 20_000)).toMatchObject({ sync: syncs[1], momentAt: undefined });
  });

  it("counts leaks and times over the syncs", () => {
    expect(leakingGates(syncs, new Map([[UNIT, 2]]))).toEqual([
      { unit: UNIT, after: "Wave 0", cause, leaks: 1, syncs: 2, lastAt: 12_000 },
    ]);
    expect(waveTimes(syncs, [], NOW)[0]).toMatchObject({
      label: "Wave 0",
      medianMs: 35_000,
      longestMs: 50_000,
      syncs: 2,
    });
  });
});

it.each([
  [48, "48 s", "0:48"],
  [239, "3 min 59 s", "3:59"],
  [1230, "20 min", "20:30"],
  [7500, "2 h 5 min", "2:05:00"],
])("words %i seconds", (seconds, length, offset) => {
  expect([lengthText(seconds * 1000), offsetText(seconds * 1000)]).toEqual([length, offset]);
});
