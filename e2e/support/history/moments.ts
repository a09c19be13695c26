import { createHash } from "node:crypto";
import { NOTHING_SEEN } from "@/lib/model/estate";

export const START = Date.parse("2026-03-02T12:00:00Z");
export const UNIT = "Application/argocd/shop";
export const BOUNDS = { maxAgeMs: 86_400_000, maxBytes: 2 ** 28 };

const NO_PLAN = [];

/** Text that does not compress. */
const noise = (seed, bytes) => createHash("shake256", { outputLength: bytes }).update(`${seed}`).digest("hex");

/** A moment of one unit, whose only finding names its `second`. Each costs about `bytes` of the file. */
export function momentAt(second, { bytes = 10, size = 1, connection = "live", onDetail = () => {} } = {}) {
  const ref = { group: "argoproj.io", kind: "Application", namespace: "argocd", name: "shop" };
  const unit = { id: UNIT, ref, cluster: "in-cluster", waves: [{ size }], counts: { now: { error: 0, warning: 0 } } };
  const findings = [{ id: `second ${second}`, reason: noise(second, bytes) }];
  const report = {
    now: START + second * 1000,
    clusters: [{ id: "in-cluster", connection: { state: connection } }],
    findings,
    stories: () => [],
    units: () => [unit],
    plan: () => NO_PLAN,
    healthChecks: () => [],
    detail: () => (onDetail(), { nodes: [{ id: `node ${second}` }], findings, stories: [], unresolved: [] }),
  };
  return { estate: { seen: NOTHING_SEEN }, report, isComplete: true };
}
