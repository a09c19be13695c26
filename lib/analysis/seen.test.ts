import { expect, test } from "vitest";
import { NOTHING_SEEN } from "@/lib/model/estate";
import { remember } from "./seen";

const operator = { group: "apps", kind: "Deployment", namespace: "tls", name: "cert-manager" };
const unit = { group: "argoproj.io", kind: "Application", namespace: "argocd", name: "tls" };

function seenAfter(moments) {
  return moments.reduce(
    (seen, { now, findings = [], operators = [] }) => remember({ seen, now }, { findings, operators: () => operators }),
    NOTHING_SEEN,
  );
}

test("an operator that was ready stays known so while nothing is known of it", () => {
  const seen = seenAfter([
    { now: 1, operators: [{ ref: operator, uid: "a", ready: true }] },
    { now: 2 },
    { now: 3, operators: [{ ref: operator, uid: "a", ready: false }] },
  ]);
  expect([...seen.readyOperators.values()]).toEqual([{ uid: "a", lostAt: 3 }]);
});

test("an early wave is dated anew only when it happens in a later sync", () => {
  const early = (now, since) => ({
    now,
    findings: [{ id: "x", rule: "early-wave", severity: "error", unit, cause: operator, since }],
  });
  expect(seenAfter([early(10, 5), early(20, 5)]).earlyWaves.get("x").seenAt).toBe(10);
  expect(seenAfter([early(10, 5), early(40, 30)]).earlyWaves.get("x").seenAt).toBe(40);
});
