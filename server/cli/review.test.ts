import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "@/e2e/support/render/repository";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { APP_OF_APPS, BLOCKED, CERT_MANAGER } from "@/e2e/support/builders/repositories";
import { application } from "@/e2e/support/builders/argocd";
import { CASCADE, claim, finalized } from "@/e2e/support/builders/changes";
import {
  configMap,
  inWave,
  namespace,
  widget,
  widgetCrd,
  widgetOperator,
  yaml,
} from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";

const { wavegate } = builtCli();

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
      merge: { verdict: "safe", findings: [] },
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
      "Application argocd/shop is deleted\n  Delete wave 0\n    - delete? PersistentVolumeClaim default/data (holds data",
    );
    expect(stdout).toMatch(/error\[data-loss\].*This change is not safe/s);
  });

  it("with a snapshot, knows what a pruned Namespace holds", () => {
    const kept = yaml(configMap("kept"));
    const { folder, write } = repository({ ...files, "shop/data.yaml": kept, "shop/ns.yaml": yaml(namespace("lab")) });
    write({ "shop/ns.yaml": "", "dump.txt": yaml(claim("lab/results")) });
    const planOf = (...flags) => wavegate(folder, "check", "--from", "HEAD", ...flags).stdout;
    expect(planOf()).not.toContain("results");
    expect(planOf("--snapshot", "dump.txt")).toContain("- delete PersistentVolumeClaim lab/results (holds data");
  });

  it("fixes the order of a teardown, which then finishes in a rehearsal", () => {
    const held = yaml(widgetCrd(), widgetOperator("default"), finalized(widget(), "example.com/cleanup"));
    const { folder, git } = repository({ ...files, "shop/data.yaml": held });
    expect(wavegate(folder, "rehearse", "--teardown").status).toBe(1);
    git(["apply"], wavegate(folder, "fix", "--teardown").stdout);
    expect(wavegate(folder, "rehearse", "--teardown").stdout).toContain("The teardown finishes");
  });

  it("fixes a change that is too large for a client-side apply", () => {
    const { folder, write } = repository(files);
    write({ "shop/large.yaml": yaml(configMap("large", { text: "x".repeat(270_000) })) });
    const { fixes } = JSON.parse(wavegate(folder, "fix", "--from", "HEAD", "--format", "json").stdout);
    expect(fixes).toMatchObject([{ status: "checked", kinds: ["setting"] }]);
  });

  it("says so when the branch is behind the revision", () => {
    const { folder, commit, git } = repository(files);
    commit({ "README.md": "Newer" });
    git(["checkout", "--quiet", "--detach", "HEAD~"]);
    expect(wavegate(folder, "check", "--from", "main").stderr).toMatch(
      /^warning: main has commits .* wavegate diff main$/m,
    );
  });

  it("gives the plan of a teardown as JSON", () => {
    const { change } = JSON.parse(wavegate(repository(files).folder, "check", "--teardown", "--format", "json").stdout);
    expect(change).toMatchObject({ when: "teardown", verdict: "safe", counts: { delete: 2 } });
  });
});
