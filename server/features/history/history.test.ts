import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Libsql from "libsql";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { chartOf } from "@/lib/features/history/chart";
import { unitGraph } from "@/lib/present/layout/unit-graph";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { packageFile } from "@/server/base/package-file";
import { historyInPlace } from "@/e2e/support/history/history-in-place";
import { defaultHistoryFile } from "./open-history";
import { BOUNDS, momentAt, START, UNIT } from "@/e2e/support/history/moments";

let folder, file, opened;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "wavegate-history-"));
  [file, opened] = [join(folder, "history.db"), []];
  vi.spyOn(console, "error").mockImplementation(() => {});
});
afterEach(async () => {
  for (const history of opened) await history.close();
  rmSync(folder, { recursive: true });
});

function open(settings = {}, driver = Libsql) {
  opened.push(historyInPlace(driver, { file, exhaustive: true, ...BOUNDS, ...settings }));
  return opened.at(-1);
}

async function record(history, from, to, options = {}, step = 1) {
  for (let second = from; second <= to; second += step) await history.record(momentAt(second, options));
  return history;
}

const time = (second) => START + second * 1000;
const shownAt = (history, second) => history.replay(time(second), undefined, ({ findings }) => findings[0].id);
const shownAtEach = (history, seconds) => Promise.all(seconds.map((second) => shownAt(history, second)));
const detailAt = (history, at) => history.replay(at, undefined, (report) => report.detail(UNIT));
const gapsOf = async (history, now) =>
  (await history.timeline(UNIT, ["in-cluster"], time(now))).gaps
    .slice(1)
    .map(({ from, to }) => [from, to].map((at) => (at - START) / 1000));

describe("moments", () => {
  it("gives the last one at or before a time, in a file for its owner alone", async () => {
    const history = await record(open(), 0, 300);
    expect(await shownAtEach(history, [-1, 0, 0.9, 1, 250.5])).toEqual([
      undefined,
      ...["second 0", "second 0", "second 1", "second 250"],
    ]);
    expect((await detailAt(history, time(7))).nodes).toEqual([{ id: "node 7" }]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  it("leaves out a partial view, and a clock that was set back", async () => {
    const history = await record(open(), 0, 5);
    await history.record({ ...momentAt(6), isComplete: false });
    await history.record({ ...momentAt(99), report: { ...momentAt(99).report, now: time(3) } });
    expect([await shownAt(history, 3), await shownAt(history, 6)]).toEqual(["second 3", "second 5"]);
  });

  it.each([
    [10, "node 5", []],
    [10_000, "node 0", [expect.stringContaining("as they were 4 s earlier")]],
  ])("always has the findings; of %i slow resources it has %s, and says if they lag", async (size, id, reasons) => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const history = await record(open({ exhaustive: false }), 0, 30, {
      size,
      onDetail: () => vi.advanceTimersByTime(500),
    });
    const { nodes, unresolved } = await detailAt(history, time(5));
    expect([await shownAt(history, 5), nodes, unresolved.map(({ reason }) => reason)]).toEqual([
      "second 5",
      [{ id }],
      reasons,
    ]);
  });

  it("has a gap for a restart, a lost cluster and a sleep", async () => {
    await (await record(open(), 0, 5)).close();
    const history = await record(open(), 8, 10);
    await record(history, 11, 14, { connection: "lost" });
    await record(history, 15, 16);
    await record(history, 100, 101);
    expect(await gapsOf(history, 101)).toEqual([
      [5, 8],
      [10, 15],
      [16, 100],
    ]);
    expect(await shownAtEach(history, [5, 6, 8, 50])).toEqual(["second 5", undefined, "second 8", undefined]);
  });
});

describe("bounds", async () => {
  it("forgets what is too old", async () => {
    const history = await record(open({ maxAgeMs: 600_000 }), 0, 3600, {}, 10);
    expect(await shownAtEach(history, [2990, 3000, 3600])).toEqual([undefined, "second 3000", "second 3600"]);
  });

  it("forgets the oldest to stay within its size", async () => {
    const maxBytes = 2 ** 20;
    const history = await record(open({ maxBytes }), 0, 2500, { bytes: 10_000 }, 5);
    const { earliest } = await history.recent(1, time(2500));
    expect([await shownAt(history, 0), await shownAt(history, 2400), history.notices()]).toEqual([
      undefined,
      "second 2400",
      [],
    ]);
    expect((await detailAt(history, earliest)).nodes).toHaveLength(1);
    await history.close();
    expect(statSync(file).size).toBeLessThan(maxBytes * 1.05);
  });

  it("says when the size leaves no room", async () => {
    expect((await record(open({ maxBytes: 1000 }), 0, 10)).notices()).toEqual([
      expect.stringContaining("--history-mb"),
    ]);
  });
});

describe("faults", async () => {
  it("a kill in mid-write loses nothing that was committed", async () => {
    const writer = ["--import", "tsx", packageFile("e2e/support/history/killed-writer.ts"), file];
    expect(spawnSync(process.execPath, writer, { cwd: packageFile("") }).signal).toBe("SIGKILL");
    expect(statSync(`${file}-wal`).size).toBeGreaterThan(1_000_000);
    const history = await record(open(), 12, 12);
    expect(await shownAtEach(history, [0, 9, 10, 12])).toEqual(["second 0", "second 9", undefined, "second 12"]);
    expect(history.notices()).toEqual([]);
  });

  it("a full disk is reported, the past stays, and recording goes on when there is room", async () => {
    let sqlite;
    const history = open({}, function (...given) {
      return (sqlite = new Libsql(...given));
    });
    await record(history, 0, 4);
    // SQLite then fails with the same error as on a full disk.
    sqlite.exec("PRAGMA max_page_count = 1");
    await record(history, 5, 30, { bytes: 50_000 });
    expect(history.notices()).toEqual([expect.stringMatching(/not being recorded in .*history.db: the disk is full/)]);
    expect(console.error).toHaveBeenCalledWith(history.notices()[0]);
    expect(await shownAt(history, 4)).toBe("second 4");
    sqlite.exec("PRAGMA max_page_count = 100000");
    await record(history, 31, 40);
    expect([history.notices(), await shownAt(history, 40), await gapsOf(history, 40)]).toEqual([
      [],
      "second 40",
      [[4, 35]],
    ]);
  });

  const withPragma = (pragma) => (bytes) => {
    const other = join(folder, "other.db");
    writeFileSync(other, bytes);
    new Libsql(other).exec(`PRAGMA ${pragma}`);
    return readFileSync(other);
  };

  it.each([
    ["its header is overwritten", (bytes) => bytes.fill(7, 0, 100), "damaged"],
    ["a page is overwritten", (bytes) => bytes.fill(7, 20 * 4096, 24 * 4096), "damaged"],
    ["it is cut short", (bytes) => bytes.subarray(0, bytes.length / 2), "damaged"],
    ["it is of a later format", withPragma("user_version = 2"), "format 2, from a later release"],
    ["it is another program's", withPragma("application_id = 1"), "not a Wavegate history"],
  ])("a file is reported and left as it is when %s", async (_, spoil, said) => {
    await (await record(open(), 0, 100, { bytes: 1000 })).close();
    const spoiled = spoil(readFileSync(file));
    file = join(folder, "spoiled.db");
    writeFileSync(file, spoiled);
    const history = await record(open(), 200, 240);
    expect([history.notices(), await shownAt(history, 240)]).toEqual([[expect.stringContaining(said)], undefined]);
    await history.close();
    expect(readFileSync(file).equals(spoiled)).toBe(true);
  });

  it("one damaged moment is reported, and the others still replay", async () => {
    await (await record(open(), 0, 5)).close();
    new Libsql(file).exec("UPDATE parts SET body = x'0707' WHERE key = 'overview'");
    const history = await record(open(), 10, 11);
    expect([await shownAt(history, 3), await shownAt(history, 11)]).toEqual([undefined, "second 11"]);
    expect(history.notices()).toEqual([expect.stringMatching(/could not be read.*damaged/)]);
  });

  it("a second server waits for the first one's file", async () => {
    const first = await record(open(), 0, 1);
    const second = await record(open(), 2, 3);
    expect(second.notices()).toEqual([expect.stringContaining("another process holds the file")]);
    await first.close();
    await record(second, 20, 20);
    expect([second.notices(), await shownAt(second, 1), await shownAt(second, 20)]).toEqual([
      [],
      "second 1",
      "second 20",
    ]);
  });

  it("says why when SQLite or the folder is not to be had", async () => {
    expect((await record(open({}, new Error("no binary")), 0, 1)).notices()).toEqual([
      expect.stringContaining("no binary"),
    ]);
    writeFileSync(file, "");
    expect((await record(open({ file: join(file, "below.db") }), 0, 1)).notices()).toEqual([
      expect.stringContaining("below.db"),
    ]);
  });
});

it("opens a file of format 1, and today's code draws it", async () => {
  copyFileSync(packageFile("e2e/fixtures/history/format-1.db"), file);
  const history = open();
  const unit = "Application/argocd/platform-tls";
  const [sync] = (await history.timeline(unit, ["in-cluster"], START)).syncs;
  expect(chartOf(sync, { now: START }).overlaps[0].sentence).toBe(
    "Wave 1 started 3 min 59 s before cert-manager was ready.",
  );
  const [{ findings }, detail] = await history.replay(sync.overlaps[0].from, undefined, (report) => {
    const seen = view(report, UNLIMITED);
    return [seen.findings(), seen.detail(unit)];
  });
  expect(findings).toContainEqual(expect.objectContaining({ rule: "early-wave", severity: "error" }));
  expect(unitGraph(detail).items.length).toBe(detail.nodes.length);
  expect([...(await history.seen()).earlyWaves.values()].map(({ cause }) => cause.name)).toContain("cert-manager");
  expect(history.notices()).toEqual([]);
});

it("gives each estate a file of its own", () => {
  const fileOf = (cluster, context = "arn:aws:eks/prod") =>
    defaultHistoryFile({ cluster }, context, { XDG_STATE_HOME: "/state" });
  expect(fileOf({})).toMatch(/^\/state\/wavegate\/arn-aws-eks-prod-\w{12}\.db$/);
  expect(
    new Set([fileOf({}), fileOf({}, "other"), fileOf({ projects: ["a"] }), fileOf({ namespaces: ["a"] })]).size,
  ).toBe(4);
  expect(fileOf({ projects: ["a", "b"] })).toBe(fileOf({ projects: ["b", "a"] }));
});
