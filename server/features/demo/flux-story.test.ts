import { expect, it } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { estateOf } from "@/e2e/support/builders/flux";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { NOTHING_SEEN } from "@/lib/model/estate";
import { remember } from "@/lib/analysis/seen";
import { packageFile } from "@/server/base/package-file";
import { testRenderer } from "@/e2e/support/render/repository";
import { FLUX_DEMO_REPOSITORY_URL } from "./flux-story";
import { fluxDemoObjects } from "./script";

it("goes wrong and recovers in every loop, with no other alarm", async () => {
  const folder = packageFile("examples/flux-demo");
  const [rendering] = await testRenderer()({ folder, config: { repos: { [FLUX_DEMO_REPOSITORY_URL]: folder } } });
  const startedAt = Date.parse("2026-03-02T12:00:00Z");
  let seen = NOTHING_SEEN;
  const errorsAt = (second: number) => {
    const now = startedAt + second * 1000;
    const cluster = clusterFromObjects(fluxDemoObjects(startedAt, second * 1000), now);
    const estate = { ...estateOf([]), now, rendering, seen, clusters: new Map([[cluster.id, cluster]]) };
    const report = analyze(estate);
    seen = remember(estate, report);
    return report.findings.flatMap(({ severity, rule, cause }) =>
      severity === "error" ? `${rule} ${cause?.name}` : [],
    );
  };
  const wrong = ["early-wave kube-prometheus-stack"];
  expect([0, 90, 100, 178, 185, 200, 220, 460].map(errorsAt)).toEqual([[], [], wrong, wrong, wrong, wrong, [], wrong]);
});
