import fc from "fast-check";
import { expect, test } from "vitest";
import { resourcesOf } from "@/lib/model/unit";
import { designs, estateFrom } from "@/e2e/support/order/random-estates";
import { holdersOf } from "@/lib/model/unit-tree";
import { outcomesOf } from "./outcome";
import { loseRace, lostAt } from "./race";
import { scriptOf } from "./script";
import { simulate } from "./sync";

const RUNS = { seed: 7, numRuns: 300 };
const delays = fc.array(fc.constantFrom(0, 1000, 40_000, 400_000), { minLength: 12, maxLength: 12 });
const isOrder = ({ type }) => type === "wait" || type === "depends-on";

test("no timing loses a guaranteed need, and none gets past a deadlock", () => {
  fc.assert(
    fc.property(designs(), delays, delays, fc.boolean(), (design, startUps, lags, catchesEarlyHealth) => {
      const script = scriptOf(estateFrom(design));
      const { units, needs, cycles } = script.structure;
      const starting = units
        .flatMap(resourcesOf)
        .filter(({ kind }) => /Deployment|Subscription|Job|Widget$/.test(kind));
      const slow = new Map(starting.map((resource, index) => [resource, { ms: startUps[index] }]));
      const late = units.flatMap((unit, index) =>
        [0, 1, 2].map((step) => ({ unit, step, ms: lags[3 * index + step] })),
      );
      const world = simulate(script, { slow, late, catchesEarlyHealth });
      const sure = needs.filter((need) => need.verdict === "guaranteed" && !isOrder(need));
      expect(sure.filter((need) => lostAt(world, need) !== undefined).map(({ type }) => type)).toEqual([]);
      if (cycles.size > 0) expect(outcomesOf(world).map(({ state }) => state)).toContain("stuck");
    }),
    RUNS,
  );
});

test("every race that can fail an apply has a schedule that loses it", () => {
  let races = 0;
  fc.assert(
    fc.property(designs(), (design) => {
      const script = scriptOf(estateFrom(design));
      const doomed = new Set([...script.structure.cycles.keys()].map(({ consumer }) => consumer));
      for (const need of script.structure.needs) {
        if (need.verdict !== "race" || need.moment === "ready" || doomed.has(need.consumer)) continue;
        // A step is applied in one simulated instant, so nothing that a unit in it registers can come in between.
        const { unit, wave } = need.consumer;
        const holders = need.registration ? holdersOf(need.registration).slice(1) : [];
        if (holders.some((holder) => holder.unit === unit && holder.wave.step === wave.step)) continue;
        const race = loseRace(script, need);
        expect(race, `${need.type} of ${need.consumer.kind}`).toBeDefined();
        expect(lostAt(simulate(script, race.scenario), need)).toBeDefined();
        races++;
      }
    }),
    RUNS,
  );
  expect(races).toBeGreaterThan(RUNS.numRuns / 5);
});
