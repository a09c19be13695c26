import { expect, test } from "vitest";
import { app, estateOf, wordsOf } from "@/e2e/support/builders/estates";
import {
  asHook,
  certificate,
  certManagerChart,
  configMap,
  deployment,
  inWave,
  job,
  skippingDryRun,
  usingSecret,
} from "@/e2e/support/builders/manifests";
import { rehearsed } from "@/e2e/support/builders/rehearsed-estates";
import { analyze } from "@/lib/analysis/analyze";
import { defaultArgoSettings } from "@/lib/controllers/argocd/settings/defaults";

const web = deployment("web", {}, usingSecret("tls"));
const database = { ...web, kind: "StatefulSet" };
const migration = job("migrate", usingSecret("tls"));
const earlier = inWave(-1, configMap("settings"));

const estateWith = (contents, version) =>
  estateOf(
    [
      app("cert-manager", [], { unread: [certManagerChart()] }),
      app("shop", [skippingDryRun(certificate("tls")), ...contents], { syncPolicy: { retry: { limit: -1 } } }),
    ],
    { version },
  );
const raceIn = (estate) => analyze(estate).findings.find(({ rule }) => rule === "unordered");

test.each([
  ["a StatefulSet", "3.4", "warning", [earlier, database]],
  ["a Job", "3.4", "warning", [earlier, migration]],
  ["a hook in the only wave", "3.4", "warning", [asHook("Sync", migration)]],
  ["a StatefulSet", "3.3", "note", [earlier, database]],
  ["a StatefulSet in the only wave", "3.4", "note", [database]],
  ["a StatefulSet in a later wave", "3.4", "note", [inWave(1, database)]],
  ["a Deployment, which has a deadline,", "3.4", "note", [earlier, web]],
])(
  "with %s that needs what is refused, a race on %s is a %s, as the rehearsal shows",
  (_, version, severity, contents) => {
    const estate = estateWith(contents, version);
    expect(raceIn(estate).severity).toBe(severity);
    expect(wordsOf(raceIn(estate)).includes("no retry ever starts")).toBe(severity === "warning");
    expect(rehearsed(estate, { race: "unordered" }).view.converged).toBe(severity === "note");
  },
);

test("a Job with a deadline ends the attempt", () => {
  const limited = { ...migration, spec: { ...migration.spec, activeDeadlineSeconds: 60 } };
  expect(raceIn(estateWith([earlier, limited], "3.4")).severity).toBe("note");
});

test("where the version is only assumed, it is a note that tells of the risk", () => {
  const race = raceIn({ ...estateWith([earlier, database], "3.5"), argocd: defaultArgoSettings() });
  expect(race.severity).toBe("note");
  expect(wordsOf(race)).toContain("from Argo CD 3.4 the attempt then waits for StatefulSet web");
});
