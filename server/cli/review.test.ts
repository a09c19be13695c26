import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { packageFile } from "@/server/base/package-file";
import { scratchFolder } from "@/e2e/support/render/repository";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { APP_OF_APPS, BLOCKED, CERT_MANAGER } from "@/e2e/support/builders/repositories";
import { application } from "@/e2e/support/builders/argocd";
import { CASCADE, claim, finalized } from "@/e2e/support/builders/changes";
import { inWave, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";

const { wavegate, bin, env } = builtCli();

/** cert-manager joins the wave of the Application that needs it. */
const SAME_WAVE = { "apps/platform.yaml": yaml(CERT_MANAGER, application("issuers")) };

describe("plan", () => {
  it("shows each wave with its gate, in text and in Mermaid", () => {
    const { folder } = repository({ ...APP_OF_APPS, "wavegate.yaml": "waves: [{name: Operators, wave: -1}]" });
    expect(wavegate(folder, "plan").stdout).toMatch(
      /^Application argocd\/root {2}root.yaml:1\n {2}Wave -1 \(Operators\)\n {4}Application: cert-manager\n {4}provides .*cert-manager.io\n {2}-- gate leaks: .*\n {2}Wave 0\n {4}Application: issuers\n {4}waits for Application: cert-manager \(race\)\n/,
    );
    expect(wavegate(folder, "plan", "--format", "mermaid").stdout).toBe(`flowchart TB
  subgraph u0["Application root"]
    direction LR
    u0w0["<b>Wave -1 (Operators)</b><br/>Application cert-manager"]
    u0w1["<b>Wave 0</b><br/>Application issuers"]
    u0w0 -.->|leaks| u0w1
  end
%% Coverage of 3 units: 2 read, 1 judged from the catalog, 0 not read.
`);
  });

  it("warns that it lacks what a broken file holds", () => {
    const { folder } = repository({ ...APP_OF_APPS, "issuers/issuer.yaml": "apiVersion: v1\nkind: A\nmetadata: [" });
    expect(wavegate(folder, "plan").stderr).toMatch(/^warning: issuers\/issuer.yaml:3: .*Invalid YAML/);
  });

  it("writes a wave reference that goes out of date only when the order changes", () => {
    const repo = repository(APP_OF_APPS);
    wavegate(repo.folder, "plan", "--format", "markdown", "--output", "WAVES.md");
    expect(repo.read("WAVES.md")).toMatch(
      /```mermaid[^]*\| Wave -1 \| Application: cert-manager \| .*cert-manager.io \| +\| \*\*leaks\*\*: /,
    );
    repo.commit({
      "apps/platform.yaml": `# Reordered\n${yaml(application("issuers"), inWave(-1, CERT_MANAGER))}`,
      "WAVES.md": repo.read("WAVES.md").replaceAll("\n", "\r\n"),
    });
    expect(wavegate(repo.folder, "plan", "--check", "WAVES.md").status).toBe(0);
    repo.write(SAME_WAVE);
    expect(wavegate(repo.folder, "plan", "--check", "WAVES.md")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^-\| Wave -1 [^]*WAVES.md is out of date/m),
    });
  });
});

describe("diff", () => {
  it("compares two commits, and leaves the working tree alone", () => {
    const repo = repository(APP_OF_APPS);
    repo.commit(SAME_WAVE);
    repo.write({ "issuers/issuer.yaml": "uncommitted: [" });
    const { status, stdout } = wavegate(
      repo.folder,
      "diff",
      "HEAD~",
      "HEAD",
      "--format",
      "json",
      "--fail-on",
      "warning",
    );
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      schemaVersion: 1,
      resources: { moved: [{ ref: { name: "cert-manager" }, before: { wave: -1 }, after: { wave: 0 } }] },
      gates: [{ label: "Wave -1", before: { verdict: "leaks" } }],
      findings: {
        new: [{ rule: "unordered" }],
        fixed: [],
        replaced: [{ before: { rule: "leaky-gate" }, after: { rule: "unordered" } }],
      },
    });
    expect(repo.git(["status", "--porcelain"])).toBe(" M issuers/issuer.yaml\n");
  });

  it("takes the working tree for the second revision, and does not fail on old findings", () => {
    const repo = repository({
      ...BLOCKED,
      "apps/other.yaml": yaml(inWave(1, CERT_MANAGER)).replaceAll("cert-manager", "podinfo"),
    });
    repo.write({ "tls/issuer.yaml": BLOCKED["tls/issuer.yaml"].replace('"1"', '"2"') });
    const { status, stdout } = wavegate(scratchFolder(), "diff", "HEAD", "--directory", repo.folder);
    expect(status).toBe(0);
    expect(stdout).toContain("Moved\n  ClusterIssuer self-signed: wave 1 -> wave 2 of Application tls\n");
  });
});

it("fix prints a patch after which check passes, also from a subfolder", () => {
  const repo = repository(BLOCKED);
  const { status, stdout, stderr } = wavegate(join(repo.folder, "apps"), "fix");
  expect(status).toBe(0);
  expect(stderr).toContain("Before the patch: 1 error. After it: no findings.");
  repo.git(["apply"], stdout);
  expect(wavegate(repo.folder, "check", "--fail-on", "note").status).toBe(0);
});

it("the Action annotates, summarises, writes SARIF and comments", () => {
  const repo = repository(APP_OF_APPS);
  const base = repo.git(["rev-parse", "HEAD"]).trim();
  repo.commit(SAME_WAVE);
  const scratch = scratchFolder();
  const inScratch = (name) => readFileSync(join(scratch, name), "utf8");
  // In place of GitHub's client: it knows one earlier comment, and records what it is told to send.
  const gh = `#!/bin/sh\ncase "$*" in *--paginate*) echo 41;; *) echo "$GH_TOKEN $4 $5" >"${scratch}/call"; cat "\${7#body=@}" >"${scratch}/body";; esac\n`;
  writeFileSync(join(scratch, "gh"), gh);
  chmodSync(join(scratch, "gh"), 0o755);

  const { inputs, runs } = parse(readFileSync(packageFile("action.yml"), "utf8"));
  const given = {
    args: "--offline",
    "fail-on": "warning",
    comment: "true",
    "github-token": "t",
    "sarif-file": join(scratch, "sarif"),
  };
  const context = {
    ...Object.fromEntries(
      Object.entries(inputs).map(([name, input]) => [`inputs.${name}`, given[name] ?? input.default]),
    ),
    "github.event.pull_request.number": "7",
    "github.event.pull_request.base.sha": base,
  };
  const step = runs.steps.at(-1);
  const stepEnv = Object.entries(step.env).map(([name, value]) => [
    name,
    value.replace(/\$\{\{ (\S+) \}\}/, (_, key) => context[key]),
  ]);
  const runner = {
    GITHUB_ACTION_PATH: packageFile(""),
    GITHUB_REPOSITORY: "team/deploy",
    GITHUB_STEP_SUMMARY: join(scratch, "summary"),
  };
  const { status, stdout } = spawnSync("bash", ["-c", step.run], {
    cwd: repo.folder,
    env: { ...env, ...Object.fromEntries(stepEnv), ...runner, WAVEGATE: bin, PATH: `${scratch}:${env.PATH}` },
    encoding: "utf8",
  });

  expect(status).toBe(1);
  expect(stdout).toMatch(/^::warning file=issuers\/issuer.yaml,line=1,/);
  expect(JSON.parse(inScratch("sarif")).runs[0].results).toHaveLength(1);
  expect(inScratch("call")).toBe("t PATCH repos/team/deploy/issues/comments/41\n");
  expect(inScratch("body")).toMatch(
    /^<!-- wavegate-diff -->\n[^]*\| Application argocd\/cert-manager \| wave -1 \| wave 0 of Application root \|/,
  );
  expect(inScratch("summary")).toContain(inScratch("body"));
});

describe("check --from and --teardown", () => {
  const syncPolicy = { automated: { prune: true } };
  const shop = (name) => yaml(finalized(application(name, "shop", { syncPolicy }), CASCADE));
  const files = {
    "root.yaml": yaml(finalized(application("root", "apps", { syncPolicy }), CASCADE)),
    "apps/shop.yaml": shop("shop"),
    "shop/data.yaml": yaml(claim()),
  };

  it("passes an empty change, and fails a rename that deletes a claim", () => {
    const { folder, write } = repository(files);
    expect(wavegate(folder, "check", "--from", "HEAD")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Plan: nothing"),
    });
    write({ "apps/shop.yaml": shop("store") });
    const { status, stdout } = wavegate(folder, "check", "--from", "HEAD");
    expect(status).toBe(1);
    expect(stdout).toContain(
      "Application argocd/shop is deleted\n  Delete wave 0\n    - delete PersistentVolumeClaim default/data (holds data",
    );
    expect(stdout).toMatch(/error\[data-loss\].*This change is not safe/s);
  });

  it("gives the plan of a teardown as JSON", () => {
    const { change } = JSON.parse(wavegate(repository(files).folder, "check", "--teardown", "--format", "json").stdout);
    expect(change).toMatchObject({ when: "teardown", verdict: "safe", counts: { delete: 2 } });
  });
});
