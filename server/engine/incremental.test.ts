import fc from "fast-check";
import { expect, it } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { applyChange } from "@/lib/view/apply-change";
import { groupBy, uniqueBy } from "@/lib/base/collections";
import { HOME_CLUSTER, kindKeyOf, refKey, refOf } from "@/lib/model/ref";
import { UNLIMITED } from "@/lib/view/scope";
import { everything } from "@/e2e/support/whole-view";
import { view } from "@/lib/view/view";
import { judgeAndRedact } from "@/server/sources/cluster/judge-and-redact";
import { ClusterStore } from "@/server/sources/cluster/store";
import { DEMO_LOOP_MS } from "@/server/features/demo/clock";
import { DEMO_REPOSITORY_URL } from "@/server/features/demo/objects/application";
import { demoObjects } from "@/server/features/demo/script";
import { Feed } from "@/server/http/feed";
import { Analysis } from "./analysis";
import { loadEstates } from "./load-estates";

const START = Date.parse("2026-03-02T12:00:00Z");
const repo = "examples/demo";
const [base] = await loadEstates({ repo, repos: { [DEMO_REPOSITORY_URL]: repo }, offline: true });

/** Every state that each object of the demo is ever in. Any mix of them is a cluster that could be seen. */
const scenes = Array.from({ length: 12 }, (_, step) =>
  demoObjects(START, (step * DEMO_LOOP_MS) / 12).map((object) => judgeAndRedact(object, undefined)),
);
const lives = [...groupBy(uniqueBy(scenes.flat(), JSON.stringify), (object) => refKey(refOf(object))).values()];
const states = lives.flat();
const changing = lives.filter((life) => life.length > 1).flat();
const kinds = [...new Set(states.map(kindKeyOf))];

const indexIn = (items) => fc.nat(items.length - 1);
const change = fc.oneof(
  { weight: 5, arbitrary: fc.record({ change: indexIn(changing) }) },
  { weight: 1, arbitrary: fc.record({ put: indexIn(states) }) },
  { weight: 2, arbitrary: fc.record({ remove: indexIn(states) }) },
  { weight: 1, arbitrary: fc.record({ scene: indexIn(scenes) }) },
  { weight: 1, arbitrary: fc.record({ kind: indexIn(kinds), state: fc.constantFrom("listed", "stale", "forbidden") }) },
  { weight: 2, arbitrary: fc.record({ seconds: fc.constantFrom(1, 20, 90, 400) }) },
  { weight: 1, arbitrary: fc.record({ git: fc.boolean() }) },
);

function world(scene) {
  const store = new ClusterStore("test", () => {});
  let [now, rendering] = [START + DEMO_LOOP_MS, base.rendering];
  function apply(step) {
    const object = changing[step.change] ?? states[step.put];
    const gone = states[step.remove];
    if (object) store.put(kindKeyOf(object), object);
    if (gone) store.delete(kindKeyOf(gone), gone.metadata.namespace ?? "", gone.metadata.name);
    for (const kind of "scene" in step ? kinds : [])
      store.replace(
        kind,
        undefined,
        scenes[step.scene].filter((each) => kindKeyOf(each) === kind),
      );
    if (step.state) store.setCoverage(kinds[step.kind], { state: step.state });
    if ("git" in step) rendering = step.git ? base.rendering : undefined;
    now += (step.seconds ?? 0) * 1000;
  }
  store.setFacts({ connection: { state: "live", since: START } });
  for (const kind of kinds) store.setCoverage(kind, { state: "listed" });
  apply({ scene });
  return {
    apply,
    estate: () => ({ ...base, rendering, now, clusters: new Map([[HOME_CLUSTER, store.state(HOME_CLUSTER)]]) }),
  };
}

/** It shares nothing with the incremental run, not even by identity. */
const fullView = (estate, scope) =>
  view(analyze({ ...estate, clusters: structuredClone(estate.clusters) }), structuredClone(scope));

/** Manifests are not kept from one moment to the next, and are slow to print. */
const contentOf = (shown) => everything({ ...shown, manifest: () => undefined });

it("the incremental result, and a viewer's copy of it, always equal a full analysis", () => {
  const batches = fc.array(fc.array(change, { minLength: 1, maxLength: 3 }), { minLength: 4, maxLength: 8 });
  const scopes = fc.constantFrom(UNLIMITED, UNLIMITED, [{ namespaces: ["*e*s*"] }]);
  const property = fc.property(indexIn(scenes), batches, scopes, (scene, batches, scope) => {
    const { apply, estate } = world(scene);
    const analysis = new Analysis();
    let moment = analysis.next(estate(), true);
    const status = { example: false, loading: [], notices: [], roots: [], canReview: false };
    const feed = new Feed({ engine: { latest: () => moment, status: () => status } }, { id: "", build: "" }, scope);
    let copy = feed.current().estate;
    const details = new Map();
    feed.subscribe((event) => {
      const compact = applyChange(copy, event.places ? { ...event, order: undefined } : event);
      copy = applyChange(copy, { ...event, places: undefined });
      expect(compact).toEqual(copy);
      for (const id of [...event.units.map((unit) => unit.id), ...event.removedUnits]) details.delete(id);
    });

    for (const batch of batches) {
      for (const { id } of copy.units) if (!details.has(id)) details.set(id, feed.current().detail(id));
      batch.forEach(apply);
      moment = analysis.next(estate(), true);
      const shown = feed.current();
      const full = fullView(moment.estate, scope);
      expect(contentOf(shown.view)).toEqual(contentOf(full));
      expect([copy.units, copy.stories]).toEqual([full.units(), full.stories()]);
      for (const [id, detail] of details) expect(detail && { ...detail, version: undefined }).toEqual(full.detail(id));
    }
  });
  fc.assert(property, { seed: 8, numRuns: Number(process.env.PROPERTY_RUNS ?? 15) });
});
