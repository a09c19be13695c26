import { expect, test } from "vitest";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { application } from "@/e2e/support/builders/argocd";
import { inWave, object, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";

const { wavegate } = builtCli();

test("the catalog's tables reach the built program", () => {
  const rules = [{ backendRefs: [{ name: "main-service", port: 3000 }] }];
  const { folder } = repository({
    "root.yaml": yaml(application("root", { path: "apps" })),
    "apps/all.yaml": yaml(application("dashboards"), application("shops")),
    "dashboards/all.yaml": yaml(
      object("gateway.networking.k8s.io/v1", "HTTPRoute", "web", { spec: { rules } }),
      inWave(1, object("grafana.integreatly.org/v1beta1", "Grafana", "main", { spec: {} })),
    ),
    "shops/all.yaml": yaml(
      object("kro.run/v1alpha1", "ResourceGraphDefinition", "shop", { spec: { schema: { kind: "Shop" } } }),
      inWave(1, object("kro.run/v1alpha1", "Shop", "first")),
    ),
  });
  const { status, stdout } = wavegate(folder, "check", "--format", "json");
  const errors = JSON.parse(stdout).findings.filter(({ severity }) => severity === "error");
  expect(status).toBe(1);
  expect(errors.map(({ rule, cause }) => `${rule} ${cause.kind}`).sort()).toEqual([
    "deadlock Grafana",
    "dry-run-blocked ResourceGraphDefinition",
  ]);
});
