import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "@/e2e/support/render/repository";
import { builtCli } from "@/e2e/support/cli/built-cli";
import {
  APP_OF_APPS,
  CERT_MANAGER,
  certManagerRelease,
  FLUX_ROOT,
  ISSUER,
  kustomizeFile,
} from "@/e2e/support/builders/repositories";
import { kustomization } from "@/e2e/support/builders/flux";
import { application } from "@/e2e/support/builders/argocd";
import { crd, inWave, object, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";

const { wavegate, bin, env } = builtCli();

function json(folder, ...args) {
  const { status, stdout } = wavegate(folder, ...args, "--format", "json");
  return { status, ...JSON.parse(stdout) };
}

const remote = (name) => application(name, { repoURL: "https://charts.example.com", chart: name, targetRevision: "1" });
const WIDGET = object("example.com/v1", "Widget", "one");
const PARTLY_READ = { ...APP_OF_APPS, "apps/more.yaml": yaml(remote("blog"), remote("wiki")) };

describe("coverage", () => {
  it("counts the units, groups the unread ones by cure, and holds to --min-coverage", () => {
    const { folder } = repository(PARTLY_READ);
    expect(json(folder, "check", "--min-coverage", "60")).toMatchObject({
      status: 0,
      coverage: { units: 5, read: 2, fromCatalog: 1 },
      notRead: [{ cure: expect.stringContaining("--offline"), units: [{ name: "blog" }, { name: "wiki" }] }],
    });
    expect(wavegate(folder, "check", "--min-coverage", "61%")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("5 units: 2 read, 1 judged from the catalog, 2 not read"),
      stderr: expect.stringContaining("Coverage is 60%, below --min-coverage 61"),
    });
  });

  it("a run that read no unit exits with 2, and writes no baseline", () => {
    const { folder } = repository({ "blog.yaml": yaml(remote("blog")) });
    for (const args of [["check"], ["plan"], ["diff", "HEAD"], ["rehearse"], ["baseline", "--output", "b.json"]]) {
      const { status, stdout, stderr } = wavegate(folder, ...args);
      expect([args, status, stderr]).toEqual([args, 2, expect.stringMatching(/No unit was read.*--chart blog=PATH/)]);
      expect(stdout).not.toMatch(/converges|no findings|no change/);
    }
    expect(existsSync(join(folder, "b.json"))).toBe(false);
  });

  it("a run that lacks kustomize where a source needs it exits with 2", () => {
    const { folder } = repository({ ...APP_OF_APPS, "issuers/kustomization.yaml": kustomizeFile("issuer.yaml") });
    const PATH = scratchFolder();
    symlinkSync(execFileSync("which", ["git"], { encoding: "utf8" }).trim(), join(PATH, "git"));
    const options = { cwd: folder, env: { ...env, PATH }, encoding: "utf8" };
    expect(spawnSync(process.execPath, [bin, "check", "--offline"], options)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("kustomize is not installed"),
    });
  });
});

describe("stories", () => {
  it("gates that leak for want of one health check are told once, and another fault apart", () => {
    const { folder } = repository({
      ...APP_OF_APPS,
      "apps/widgets.yaml": yaml(inWave(-1, application("crds")), application("widgets"), application("typo")),
      "crds/crd.yaml": yaml(crd("Widget")),
      "widgets/widget.yaml": yaml(WIDGET),
    });
    const { findings } = json(folder, "check");
    const storiesOf = (rule) => findings.filter((finding) => finding.rule === rule).map(({ story }) => story);
    const [leak] = storiesOf("leaky-gate");
    expect(storiesOf("leaky-gate")).toEqual([leak, leak]);
    expect(storiesOf("render-failed")).toEqual([expect.not.stringContaining(leak)]);
    const annotations = wavegate(folder, "check", "--format", "github").stdout.match(/^::warning.*/gm);
    expect(annotations).toEqual([expect.stringContaining("1 more finding that the same change cures")]);
  });

  it("the plan of hundreds of units fits a screen", () => {
    const apps = Array.from({ length: 200 }, (_, index) => inWave(index % 50, remote(`app-${index}`)));
    const { folder } = repository({ ...APP_OF_APPS, "apps/more.yaml": yaml(...apps) });
    const { stdout } = wavegate(folder, "plan");
    expect(stdout.split("\n").length).toBeLessThan(35);
    expect(stdout).toContain("Wave -1: cert-manager -- gate leaks");
  });
});

describe("diff", () => {
  const platform = (...apps) => ({ "apps/platform.yaml": yaml(...apps) });

  it.each([
    ["a typo in its path", [inWave(-1, CERT_MANAGER), application("issuers", { path: "isuers" })], 1],
    [
      "a provider that is now unread",
      [inWave(-1, { ...remote("fork"), metadata: CERT_MANAGER.metadata }), application("issuers")],
      0,
    ],
  ])("does not call a finding fixed after %s", (_, apps, status) => {
    const repo = repository(APP_OF_APPS);
    repo.write(platform(...apps));
    expect(json(repo.folder, "diff", "HEAD")).toMatchObject({
      status,
      findings: { fixed: [], unseen: [{ rule: "leaky-gate" }] },
      resources: { removed: [] },
    });
  });

  it("calls a finding fixed when its resource is seen to be gone", () => {
    const repo = repository(APP_OF_APPS);
    repo.write(platform(inWave(-1, CERT_MANAGER)));
    expect(json(repo.folder, "diff", "HEAD").findings).toMatchObject({ fixed: [{ rule: "leaky-gate" }], unseen: [] });
  });

  it("an added order is no regression, and a race turned deadlock is not fixed", () => {
    const units = (...both) => ({ "cluster/units.yaml": yaml(...both) });
    const repo = repository({
      ...FLUX_ROOT,
      ...units(kustomization("operator"), kustomization("issuers")),
      "operator/app.yaml": certManagerRelease(),
      "issuers/issuer.yaml": yaml(ISSUER),
    });
    repo.write(units(kustomization("operator"), kustomization("issuers", { dependsOn: [{ name: "operator" }] })));
    expect(json(repo.folder, "diff", "HEAD", "--fail-on", "note")).toMatchObject({
      status: 0,
      findings: { new: [], fixed: [], changed: [{ before: { rule: "unordered" }, after: { rule: "leaky-gate" } }] },
    });
    repo.write(units(kustomization("operator", { dependsOn: [{ name: "issuers" }] }), kustomization("issuers")));
    expect(json(repo.folder, "diff", "HEAD")).toMatchObject({
      status: 1,
      findings: { fixed: [], replaced: [{ before: { rule: "unordered" }, after: { rule: "deadlock" } }] },
    });
  });

  it("compares from the merge base, and says how to fetch one that a shallow clone lacks", () => {
    const repo = repository(APP_OF_APPS);
    repo.git(["branch", "topic"]);
    repo.commit(platform(inWave(-1, CERT_MANAGER)));
    repo.git(["checkout", "--quiet", "topic"]);
    repo.commit({ "README.md": "Hello" });
    expect(json(repo.folder, "diff", "main", "--fail-on", "note")).toMatchObject({
      status: 0,
      mergeBase: repo.git(["rev-parse", "HEAD~"]).trim(),
      findings: { new: [], unchanged: 1 },
    });
    const clone = scratchFolder();
    execFileSync("git", ["clone", "--quiet", "--depth=1", "--no-single-branch", `file://${repo.folder}`, clone]);
    expect(wavegate(clone, "diff", "origin/main")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("git fetch --unshallow"),
    });
  });
});
