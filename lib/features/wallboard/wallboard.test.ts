import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { unit as plainUnit, wave } from "@/e2e/support/layout/views";
import { arrangeCells, arrangeTiles, TILE } from "./arrange";
import { filterFrom } from "./filter";
import { wallboardOf } from "./wallboard";

const NOW = 1_000_000;
const cluster = (id, state = "live", gaps = []) => ({ id, connection: { state, since: 5 }, gaps });
const unit = (name, changes = {}) =>
  plainUnit(name, { cluster: "in-cluster", labels: {}, headline: { title: `About ${name}.` }, ...changes });
const failing = (name, changes = {}) => unit(name, { state: "failing", ...changes });
const story = (changes) => ({
  ...{ id: "story", when: "now", severity: "error", title: "The operator is down.", evidence: [] },
  ...{ heldUp: { units: [] }, ...changes },
});
const silenced = { reason: "Migration", until: NOW + 1 };

function board(changes, query = "") {
  const estate = {
    ...{ now: NOW, live: true, server: { build: "1" }, loading: [], stories: [], units: [unit("shop")] },
    ...{ clusters: [cluster("in-cluster")], ...changes },
  };
  const parameters = new URLSearchParams(query);
  return wallboardOf(
    estate,
    filterFrom((name) => parameters.getAll(name)),
    NOW,
  );
}

test.each([
  ["all is well", {}, "ok", "Everything is ready"],
  ["only a rebuild would fail", { stories: [story({ when: "rebuild" })] }, "ok", "Everything is ready"],
  ["a unit syncs", { units: [unit("a", { state: "syncing" })] }, "ok", "Nothing is wrong"],
  ["a unit is unknown", { units: [unit("a"), unit("b", { state: "unknown" })] }, "unknown", "No problem seen"],
  ["a unit warns", { units: [unit("a", { state: "warning" })] }, "warning", "1 unit needs attention"],
  ["two fail", { units: [failing("a"), unit("b", { state: "stuck" })] }, "error", "2 units need attention"],
  ["the failing unit is silenced", { units: [failing("a", { silenced })] }, "ok", "Nothing needs attention"],
  ["no unit owns the cause", { stories: [story({})] }, "error", "The cluster needs attention"],
  [
    "such a cause holds up a unit that looks well",
    { stories: [story({ heldUp: { units: ["shop"] } })] },
    "error",
    "The cluster needs attention",
  ],
  [
    "such a cause holds up only a silenced unit",
    { units: [failing("a", { silenced })], stories: [story({ heldUp: { units: ["a"] } })] },
    "ok",
    "Nothing needs attention",
  ],
  ["it is still reading", { loading: ["Git"] }, "unknown", "Reading the estate"],
  ["it has only Git", { live: false, clusters: [] }, "unknown", "No cluster is connected"],
  ["it shows a snapshot", { clusters: [cluster("in-cluster", "recorded")] }, "unknown", "No problem seen"],
  ["there are no units", { units: [] }, "unknown", "There are no units"],
  ["the cluster is lost", { clusters: [cluster("in-cluster", "lost")] }, "unknown", "The present state is unknown"],
  ["the analysis has stopped", { now: NOW - 13_000 }, "unknown", "The present state is unknown"],
  [
    "a kind is not being watched",
    { clusters: [cluster("in-cluster", "live", [{ coverage: { state: "stale" } }])] },
    "unknown",
    "No problem seen",
  ],
])("the verdict when %s", (_, changes, tone, title) => {
  expect(board(changes).verdict).toMatchObject({ tone, title });
});

test("a tile has the unit's waves, cause, root cause and age, and nothing of its manifests", () => {
  const evidence = [{ ref: { kind: "Pod", name: "hook" }, state: "failed", summary: "ImagePullBackOff" }];
  const headline = { title: "Wave 1 went ahead.", since: 7, story: "story" };
  const shop = failing("shop", { headline, waves: [wave(0)], project: "retail", source: { file: "shop.yaml" } });
  expect(board({ units: [shop], stories: [story({ unit: "shop", evidence })] }).tiles).toEqual([
    {
      ...{ id: "shop", name: "shop", place: "retail", state: "failing", status: shop.status, since: 7 },
      ...{ cause: "Wave 1 went ahead.", rootCause: "Pod hook: ImagePullBackOff" },
      waves: [{ ...wave(0), gate: undefined }],
    },
  ]);
});

test("every unit in trouble has a tile, and their one cause is told once", () => {
  const units = Array.from({ length: 1_000 }, (_, index) => failing(`unit-${index}`));
  const { tiles, verdict } = board({ units, stories: [story({ heldUp: { units: units.map(({ id }) => id) } })] });
  expect(tiles).toHaveLength(1_000);
  expect(verdict.detail).toBe("1,000 units share a cause: The operator is down.");
});

test("a silence covers a parent that only repeats it, and not one with other news", () => {
  const parent = (name, detail, changes) => unit(name, { state: "warning", headline: { detail }, ...changes });
  const units = [
    parent("root", "Pod mail keeps crashing.", {}),
    parent("team", "Pod shop keeps crashing.", { parent: "root" }),
    parent("shop", "Pod shop keeps crashing.", { parent: "team", silenced }),
  ];
  expect(board({ units })).toMatchObject({ tiles: [{ name: "root" }], counts: { silenced: 2 } });
});

describe("with a destination lost", () => {
  const hub = {
    clusters: [cluster("in-cluster"), cluster("edge", "lost")],
    units: [failing("kiosk", { cluster: "edge" }), unit("shop")],
  };

  test("its units turn unknown, and the board says why", () => {
    expect(board(hub)).toMatchObject({
      source: { state: "live", warning: "Cluster edge cannot be reached.", since: 5 },
      tiles: [],
      counts: { unknown: 1, ready: 1 },
    });
  });

  test("its own board is stale, and that of another cluster is untouched", () => {
    expect(board(hub, "cluster=edge")).toMatchObject({ source: { state: "stale" }, tiles: [{ name: "kiosk" }] });
    expect(board(hub, "cluster=in-cluster").verdict.tone).toBe("ok");
  });
});

test.each([
  ["project=retail", "a"],
  ["project=retail,data", "a b"],
  ["project=retail&project=data&namespace=b-*", "b"],
  ["cluster=edge", "c"],
  ["label=tier", "a b"],
  ["label=!tier", "c"],
  ["label=tier!=gold", "b c"],
  ["label=tier=gold,team=web", "a"],
  ["label=constructor", ""],
])("the filter %s leaves %s", (query, names) => {
  const units = [
    failing("a", { project: "retail", labels: { tier: "gold", team: "web" } }),
    failing("b", { project: "data", namespace: "b-prod", labels: { tier: "tin" } }),
    failing("c", { cluster: "edge" }),
  ];
  expect(
    board({ units }, query)
      .tiles.map(({ name }) => name)
      .join(" "),
  ).toBe(names);
});

test("a filter that matches nothing is never green", () => {
  expect(board({}, "project=typo").verdict).toEqual({ tone: "unknown", title: "No unit matches these filters" });
});

test("tiles and cells fit any screen, and tiles are paged before they get too small to read", () => {
  const length = (min) => fc.integer({ min, max: 200 });
  const anyRoom = fc.record({ width: length(22), height: length(11) });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1_000 }), anyRoom, (count, room) => {
      const { columns, rows, scale } = arrangeTiles(count, room);
      expect(scale).toBeGreaterThan(0.999);
      expect(columns * (TILE.width * scale + TILE.gap) - TILE.gap).toBeLessThan(room.width + 0.001);
      expect(rows * (TILE.height * scale + TILE.gap) - TILE.gap).toBeLessThan(room.height + 0.001);
      const cells = arrangeCells(count, room);
      expect(cells.columns * cells.pitch).toBeLessThan(room.width + 0.001);
      expect(Math.ceil(count / cells.columns) * cells.pitch).toBeLessThan(room.height + 0.001);
    }),
  );
});
