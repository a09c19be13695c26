import { describe, expect, it } from "vitest";
import { judge } from "./judge";

const plan = {
  id: "a1",
  apis: [{ name: "widget", install: "run-time" }],
  parts: [{ role: "resource", api: "widget", unit: "root" }],
};
const OPERATOR = "deployment/widgets-operator";
const WIDGET = "widget/sample-widget";
const IN_ORDER = [`applied ${OPERATOR}`, `ready ${OPERATOR}`, `applied ${WIDGET}`];
const REFUSED = [`applied ${OPERATOR}`, `no-crd ${WIDGET}`, `ready ${OPERATOR}`];

function judged(verdict, happenings, converged = true, order = []) {
  const needs = ["crd", "operator"].map((type) => ({ type, consumer: WIDGET, verdict }));
  return judge(plan, { verdict, needs, order }, { happenings, converged });
}

describe("judging a run", () => {
  it.each([
    ["guaranteed", [...REFUSED, `applied ${WIDGET}`], true, `${WIDGET} went ahead of its guaranteed crd`],
    ["guaranteed", [`applied ${WIDGET}`, `ready ${OPERATOR}`], true, `${WIDGET} went ahead of its guaranteed operator`],
    ["race", [`no-webhook ${WIDGET}`], true, `${WIDGET} went ahead of its guaranteed webhook`],
    ["guaranteed", IN_ORDER, false, "it is stuck, and no deadlock was predicted"],
    ["race", REFUSED, false, "it is stuck, and no deadlock was predicted"],
    ["deadlock", ["gave-up application/a1-root"], false, "the controller tried nothing"],
    ["deadlock", IN_ORDER, true, "a deadlock converged"],
  ])("contradicts %s after %j", (verdict, happenings, converged, contradiction) => {
    expect(judged(verdict, happenings, converged).contradictions).toEqual([contradiction]);
  });

  it("counts a race as lost only if the run shows it", () => {
    expect(judged("race", IN_ORDER)).toMatchObject({ races: 2, lost: 0, contradictions: [] });
    const gaveUp = judged("race", [...REFUSED, "gave-up application/a1-root"], false);
    expect(gaveUp).toMatchObject({ races: 2, lost: 2, contradictions: [] });
  });

  it("compares the order of applies", () => {
    const order = [[WIDGET, OPERATOR].map((key, rank) => ({ key, step: 0, rank }))];
    expect(judged("guaranteed", IN_ORDER, true, order).contradictions).toEqual([
      `${OPERATOR} was applied before ${WIDGET}`,
    ]);
  });
});
