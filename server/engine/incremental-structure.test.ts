import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze, createAnalyzer } from "@/lib/analysis/analyze";
import { Frames } from "@/lib/features/rehearsal/frames/frames";
import { objectsIn } from "@/lib/model/kind-table";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { ClusterStore } from "@/server/sources/cluster/store";
import { app, estateOf } from "@/e2e/support/builders/estates";
import { configMap, deployment, inWave, widget, widgetCrd } from "@/e2e/support/builders/manifests";
import { rehearsed } from "@/e2e/support/builders/rehearsed-estates";
import { designs, estateFrom } from "@/e2e/support/order/random-estates";
import { everything } from "@/e2e/support/whole-view";

/** Each takes one trait of a design from another, so that most of the estate stays as it is. */
const EDITS = {
  nothing: () => ({}),
  moveResource: ({ places }, other, at) => ({ places: places.with(at, other.places[at]) }),
  moveWave: ({ places }, other, at) => ({ places: places.with(at, { ...places[at], wave: other.places[at].wave }) }),
  changeUnit: ({ units }, other, at) => ({ units: units.with(at % units.length, other.units[0]) }),
  addUnit: ({ units }, other) => ({ units: [...units, other.units[0]].slice(0, 4) }),
  removeUnit: ({ units }) => ({ units: units.slice(0, Math.max(1, units.length - 1)) }),
  changeProviders: (_, { plot }) => ({ plot }),
  changeSettings: (_, { version, applicationCheck, checksWidgets }) => ({ version, applicationCheck, checksWidgets }),
};

const step = fc.record({
  edit: fc.noBias(fc.constantFrom(...Object.keys(EDITS))),
  other: designs(),
  at: fc.nat(3),
  /** How far a sync of the edited design has come in the cluster. Without it, the cluster stays as it was. */
  progress: fc.constantFrom(undefined, 0.1, 0.5, 1, 1),
  /** Whether the report is read at once, or only after all later ones have been made. */
  isReadAtOnce: fc.boolean(),
});

/** Brings the store to where a rehearsal of the estate stands, and gives that time. */
function sync(store, estate, progress) {
  const { world, view } = rehearsed(estate);
  const { now, clusters } = new Frames(world).estateAt(view.duration * progress);
  const { kinds } = clusters.get(HOME_CLUSTER);
  for (const kind of store.state(HOME_CLUSTER).kinds.keys()) if (!kinds.has(kind)) store.forget(kind);
  for (const [kind, table] of kinds) {
    store.replace(kind, undefined, objectsIn(table));
    store.setCoverage(kind, table.coverage);
  }
  return now;
}

function contentOf(report) {
  const problems = report.findings.map(({ id }) =>
    report.problems(id).map(({ consumer, provider }) => [consumer, provider].map((one) => [one.ref, one.child?.id])),
  );
  return { ...everything(view(report, UNLIMITED)), problems };
}

test.each([
  ["argocd", "Git"],
  ["argocd", "Git and a cluster"],
  ["argocd", "a cluster"],
  ["flux", "Git"],
  ["flux", "Git and a cluster"],
  ["flux", "a cluster"],
])("%s, read from %s: each report of a changing structure equals a full analysis", (controller, sources) => {
  const steps = fc.array(step, { minLength: 6, maxLength: 6 });
  const property = fc.property(designs(fc.constant(controller)), steps, (design, steps) => {
    const store = new ClusterStore("test", () => {});
    const analyzer = createAnalyzer();
    let settings = estateFrom(design);
    let now = sync(store, settings, 1);
    const made = steps.map(({ edit, other, at, progress, isReadAtOnce }) => {
      design = { ...design, ...EDITS[edit](design, other, at) };
      const written = estateFrom(design);
      if (edit === "changeSettings") settings = written;
      const git = { ...settings, rendering: written.rendering };
      if (sources !== "Git" && progress) now = sync(store, git, progress);
      const clusters = new Map(sources === "Git" ? [] : [[HOME_CLUSTER, store.state(HOME_CLUSTER)]]);
      const estate = { ...git, now, clusters, rendering: sources === "a cluster" ? undefined : git.rendering };
      const report = analyzer(estate);
      return { estate, report, content: isReadAtOnce ? contentOf(report) : undefined };
    });
    for (const { estate, report, content } of made) {
      const full = contentOf(analyze(estate));
      if (content) expect(content).toEqual(full);
      expect(contentOf(report)).toEqual(full);
    }
  });
  fc.assert(property, { seed: 8, numRuns: Number(process.env.PROPERTY_RUNS ?? 8) });
});

test("a change in one unit leaves the summaries and findings of its neighbours as the same objects", () => {
  const rootWith = (wave) =>
    app("root", [
      app("crds", [widgetCrd()]),
      app("shop", [widget()]),
      app("web", [configMap("a"), inWave(wave, deployment("web"))]),
    ]);
  const analyzer = createAnalyzer();
  const first = estateOf(rootWith(1));
  const before = analyzer(first);
  const summaries = before.units();
  const after = analyzer({ ...first, rendering: estateOf(rootWith(2)).rendering });

  expect(after.units().flatMap((unit) => (summaries.includes(unit) ? [] : unit.ref.name))).toEqual(["web"]);
  expect(after.findings).toHaveLength(1);
  expect(after.findings[0]).toBe(before.findings[0]);
});
