import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyze } from "../analyze";
import { inferNeeds } from "../needs/infer-needs";
import { buildStructure } from "../structure/structure";
import { alarmsOf, app, linesOf, STRICT } from "@/e2e/support/builders/estates";
import {
  configMap,
  deployment,
  inWave,
  widget,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
} from "@/e2e/support/builders/manifests";
import { solve } from "./solve";
import { searchSchedules } from "@/e2e/support/order/all-schedules";
import { designs, estateFrom } from "@/e2e/support/order/random-estates";

const RUNS = { seed: 7, numRuns: 400 };

const nameOf = ({ type, moment, consumer, offers }) =>
  `${consumer.ref.kind} ${consumer.ref.name} needs ${type} ${offers[0].resource.ref.kind} at ${moment}`;

test.each(["argocd", "flux"])("%s: the graph's verdicts are those of a search of every schedule", (controller) => {
  const seen = { guaranteed: 0, race: 0, deadlock: 0 };
  fc.assert(
    fc.property(designs(fc.constant(controller)), (design) => {
      const estate = estateFrom(design);
      const { units } = buildStructure(estate);
      const inferred = inferNeeds(units, estate).needs.map(Object.freeze);
      const { needs, cycles } = solve(units, inferred);
      // The solver drops the webhooks that cannot matter, and keeps the order of the other needs.
      const answered = [...needs];
      const isAnswerTo = (need) => ["type", "consumer", "offers"].every((key) => answered[0]?.[key] === need[key]);
      const judged = inferred.map((need) => (isAnswerTo(need) ? answered.shift() : undefined));
      const verdicts = judged.map((need) => need?.verdict ?? "guaranteed");
      const blamed = new Set(inferred.filter((_, index) => cycles.has(judged[index])));

      const asItIs = searchSchedules(units, inferred);
      expect(asItIs.completes, "some schedule converges").toBe(blamed.size === 0);
      // What lies behind a deadlock is judged as if that were fixed.
      const { lost, completes } = blamed.size > 0 ? searchSchedules(units, inferred, blamed) : asItIs;
      expect(completes, "nothing else is in the way").toBe(true);
      const searched = inferred.map((need) =>
        blamed.has(need) && !asItIs.everMet.has(need) ? "deadlock" : lost.has(need) ? "race" : "guaranteed",
      );
      const told = (all) => all.map((verdict, index) => `${nameOf(inferred[index])}: ${verdict}`);
      // A wait is an order in itself, and the other needs of a deadlocked consumer never come up.
      const doomed = new Set([...blamed].map(({ consumer }) => consumer));
      const isJudged = (_, index) => {
        const need = inferred[index];
        return blamed.has(need) || (!doomed.has(need.consumer) && need.type !== "wait" && need.type !== "depends-on");
      };
      expect(told(verdicts).filter(isJudged)).toEqual(told(searched).filter(isJudged));
      for (const verdict of new Set(verdicts)) seen[verdict]++;
    }),
    RUNS,
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(RUNS.numRuns / 10);
});

test("the order of files and the names of units change nothing", () => {
  const NAMES = ["root", "one", "two", "three"];
  // Argo CD itself sorts Applications, custom resources and webhooks by name, so these keep their place among those.
  const others = fc.shuffledSubarray(["green", "mid", "omega", "pink"], { minLength: 4 });
  const shape = (estate, names) => {
    const plain = ({ kind, name }) => `${kind} ${names.includes(name) ? names.indexOf(name) : name}`;
    return analyze(estate)
      .findings.map(({ rule, severity, cause, subjects }) =>
        [rule, severity, rule === "deadlock" || !cause ? "" : plain(cause), subjects.map(plain).sort()].join(" "),
      )
      .sort();
  };
  fc.assert(
    fc.property(designs(), others, fc.array(fc.nat(), { minLength: 16, maxLength: 16 }), (design, names, keys) => {
      const arrange = (items) =>
        items
          .map((item, index) => [keys[index], item])
          .sort(([a], [b]) => a - b)
          .map(([, item]) => item);
      expect(analyze(estateFrom(design, { arrange })).findings.map(({ id }) => id)).toEqual(
        analyze(estateFrom(design)).findings.map(({ id }) => id),
      );
      expect(shape(estateFrom(design, { names }), names)).toEqual(shape(estateFrom(design), NAMES));
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 2 },
  );
});

describe("a verdict", () => {
  test("follows the order of kinds inside a wave into a child Application", () => {
    expect(linesOf(app("root", [widgetCrd(), app("shop", [widget()])]))).toEqual([]);
  });

  test("finds no race for a webhook that is registered only once its server is ready", () => {
    const widgets = app("widgets", [widgetOperator("widgets"), inWave(1, widgetWebhook("widgets"))]);
    expect(alarmsOf(app("root", [inWave(-1, widgetCrd()), widgets, app("shop", [widget()])]))).toEqual([]);
  });

  test("is a race for a need between units that the user declared and nothing orders", () => {
    const needs = [
      {
        consumer: { kind: "Application", name: "shop" },
        provider: { kind: "Application", name: "db" },
        moment: "ready",
      },
    ];
    const root = (wave) => app("root", [app("db", [deployment("db")], { wave }), app("shop", [configMap("a")])]);
    expect(linesOf(root(0), { config: { needs } })).toEqual(["note unordered Application/db > Application/shop"]);
    expect(linesOf(root(-1), { config: { needs }, checks: STRICT })).toEqual([]);
  });
});
