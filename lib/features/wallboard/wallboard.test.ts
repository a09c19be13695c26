import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { unit as plainUnit, wave } from "@/e2e/support/layout/views";
import { arrangeCells } from "./arrange";
import { incident, LARGE_INCIDENT } from "@/e2e/support/builders/incident";
import { estateOf, NOW as THEN } from "@/e2e/support/builders/flux";
import { analyze } from "@/lib/analysis/analyze";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { filterFrom } from "./filter";
import { gistOf } from "./gist";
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
  ["the failing unit is silenced", { units: [failing("a", { silenced })] }, "unknown", "Nothing needs attention"],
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
    "unknown",
    "Nothing needs attention",
  ],
  ["a unit waits for a person", { units: [unit("a", { state: "waits-for-person" })] }, "ok", "Nothing is wrong"],
  ["a unit is not created", { units: [unit("a", { state: "not-created" })] }, "unknown", "No problem seen"],
  ["a unit's finding is ignored", { units: [unit("a", { state: "ignored" })] }, "unknown", "No problem seen"],
  ["a finding of no unit is ignored", { ignoredAlarms: 1 }, "unknown", "No problem seen"],
  [
    "units may not be read",
    { clusters: [{ ...cluster("in-cluster"), hidesUnits: true }] },
    "unknown",
    "No problem seen",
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
      ...{
        id: "shop",
        name: "shop",
        place: "retail",
        state: "failing",
        status: shop.status,
        since: 7,
        controller: shop.controller,
      },
      ...{ cause: "Wave 1 went ahead.", rootCause: "Pod hook: ImagePullBackOff" },
      waves: [{ ...wave(0), gate: undefined }],
    },
  ]);
});

describe("with 40 units in trouble", () => {
  const seen = view(analyze(estateOf([], incident(LARGE_INCIDENT, THEN))), UNLIMITED);
  const { tiles, causes, verdict } = board({ units: seen.units(), stories: seen.stories() });

  test("each cause is told once, by the end of its error", () => {
    expect(verdict).toEqual({ tone: "error", title: "40 units need attention", detail: "7 causes" });
    expect(causes.map(({ tiles, object, gist }) => `${object ? `${object}: ` : ""}${gist} (${tiles.length})`))
      .toMatchInlineSnapshot(`
      [
        "11 Pods: ImagePullBackOff (11)",
        "every container needs a memory limit (6)",
        "4 Pods: CrashLoopBackOff (4)",
        "unable to resolve 'release-42' to a commit SHA (2)",
        "Deployment gift-cards-us-east does not exist (1)",
        "GitRepository flux-system: authentication required (14)",
        "Application is Degraded (2)",
      ]
    `);
    expect(causes.flatMap((cause) => cause.tiles).sort()).toEqual(tiles.map(({ id }) => id).sort());
  });

  test("a wave that did not go is not done", () => {
    const stopped = tiles.filter(({ reported }) => reported.error);
    expect(stopped).toHaveLength(2);
    expect(stopped.flatMap(({ waves }) => waves.map(({ state }) => state))).not.toContain("done");
  });
});

test.each([
  [
    "failed to checkout and determine revision: unable to list remote: authentication required",
    "unable to list remote: authentication required",
  ],
  [
    "has failed (DeadlineExceeded: Job was active longer than the deadline that was set for it)",
    "Job was active longer than the deadline that was set for it",
  ],
  [
    'Service "web" is invalid: [spec.ports[0].port: Invalid value: 99999: must be between 1 and 65535] (retried 2 times)',
    "spec.ports[0].port: Invalid value: 99999: must be between 1 and 65535",
  ],
])("the gist of %s", (error, gist) => {
  expect(gistOf(error).gist).toBe(gist);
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
    units: [
      failing("kiosk", { cluster: "edge" }),
      unit("till", { cluster: "edge", state: "unknown", lastSeen: "ready" }),
      unit("shop"),
    ],
  };

  test("its tiles stay with the time of the last data, and the board says why", () => {
    expect(board(hub)).toMatchObject({
      source: { state: "live", warning: "Cluster edge cannot be reached.", since: 5 },
      tiles: [{ name: "kiosk", lastSeenAt: 5 }],
      counts: { trouble: 1, unknown: 1, ready: 1 },
    });
  });

  test("its own board is stale, and that of another cluster is untouched", () => {
    expect(board(hub, "cluster=edge")).toMatchObject({
      source: { state: "stale" },
      tiles: [{ name: "kiosk" }],
      counts: { ready: 1, unknown: 0 },
    });
    expect(board(hub, "cluster=in-cluster").verdict.tone).toBe("ok");
  });
});

test.each([
  ["project=retail", "a"],
  ["project=retail,data", "a b"],
  ["project=retail&project=data&namespace=b-*", "b"],
  ["cluster=edge", "c"],
  ["cluster=prod", "a b"],
  ["namespace=kiosks", "c"],
  ["label=tier", "a b"],
  ["label=!tier", "c"],
  ["label=tier!=gold", "b c"],
  ["label=tier=gold,team=web", "a"],
  ["label=constructor", ""],
])("the filter %s leaves %s", (query, names) => {
  const units = [
    failing("a", { project: "retail", labels: { tier: "gold", team: "web" } }),
    failing("b", { project: "data", namespace: "b-prod", labels: { tier: "tin" } }),
    failing("c", { cluster: "edge", otherNamespaces: ["kiosks"] }),
  ];
  expect(
    board({ units, clusters: [{ ...cluster("in-cluster"), origin: "arn:aws:eks:cluster/prod" }] }, query)
      .tiles.map(({ name }) => name)
      .join(" "),
  ).toBe(names);
});

test("a filter that matches nothing is never green", () => {
  expect(board({}, "project=typo").verdict).toEqual({ tone: "unknown", title: "No unit matches these filters" });
});

test("cells fit any screen", () => {
  const length = (min) => fc.integer({ min, max: 200 });
  const anyRoom = fc.record({ width: length(22), height: length(11) });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1_000 }), anyRoom, (count, room) => {
      const cells = arrangeCells(count, room);
      expect(cells.columns * cells.pitch).toBeLessThan(room.width + 0.001);
      expect(Math.ceil(count / cells.columns) * cells.pitch).toBeLessThan(room.height + 0.001);
    }),
  );
});
