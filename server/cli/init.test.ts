import { describe, expect, it } from "vitest";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { application } from "@/e2e/support/builders/argocd";
import { inWave, object, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";

const { wavegate } = builtCli();

const chartFile = (name) => yaml({ apiVersion: "v2", name, version: "1.0.0" });
const leaf = { "leaf/a.yaml": yaml(object("v1", "ConfigMap", "a")) };

function runs(files) {
  const { folder, write } = repository(files);
  const check = (...flags) => JSON.parse(wavegate(folder, "check", "--format", "json", ...flags).stdout);
  const first = check();
  const { stdout: config, status } = wavegate(folder, "init");
  expect(status).toBe(0);
  write({ "wavegate.yaml": config });
  return { first, config, second: check(), check };
}

describe("wavegate init", () => {
  it("gives a root chart each of its values files, and a mirror its stand-in", () => {
    const mirrored = { repoURL: "http://gitea.gitea:3000/ops/deploy", path: "leaf" };
    const { first, config, second, check } = runs({
      ...leaf,
      "seed/Chart.yaml": chartFile("seed"),
      "seed/values.yaml": "stage:\n",
      "seed/values-dev.yaml": "stage: dev\n",
      "seed/values-prod.yaml": "stage: prod\n",
      "seed/templates/apps.yaml": yaml(
        application("site", { path: "site", helm: { valueFiles: ["{{ .Values.stage }}.yaml"] } }),
        application("mirrored", mirrored),
        application("private", { repoURL: "https://charts.example.com", chart: "private" }),
      ),
      "site/Chart.yaml": chartFile("site"),
      "site/dev.yaml": "a: 1\n",
    });
    expect(first.findings).toEqual([]);
    expect(first.unresolved.find(({ unit }) => unit.name === "site").hint).toContain("seed/values-dev.yaml");
    expect(config).toContain("#   private: PATH");
    expect(config).not.toContain("if it is this repository");
    expect(second.roots.map(({ name }) => name)).toEqual(["dev", "prod"]);
    expect(second.findings).toMatchObject([{ rule: "render-failed", message: expect.stringContaining("prod.yaml") }]);
    expect(check("--root", "dev")).toMatchObject({ findings: [], unresolved: [{ unit: { name: "private" } }] });
  });

  it("declares what a bootstrap seems to supply, which settles the deadlock", () => {
    const token = object("v1", "Secret", "token", {}, "default");
    const containers = [{ name: "web", image: "web", envFrom: [{ secretRef: { name: "token" } }] }];
    const web = object("apps/v1", "Deployment", "web", { spec: { template: { spec: { containers } } } });
    const { first, config, second } = runs({
      "app.yaml": yaml(application("app")),
      "app/all.yaml": yaml(web, inWave(1, token)),
      "bootstrap/token.yaml": yaml(token),
    });
    expect(first.findings).toMatchObject([{ rule: "deadlock", severity: "warning" }]);
    expect(config).toContain("bootstrap/token.yaml");
    expect(second.findings).toEqual([]);
  });
});
