import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import Ajv from "ajv-draft-04";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "@/e2e/support/render/repository";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { APP_OF_APPS, BLOCKED, ISSUER, kustomizeFile } from "@/e2e/support/builders/repositories";
import { application } from "@/e2e/support/builders/argocd";
import { inWave, object, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";

const { wavegate, bin, env } = builtCli();
const json = (folder, ...args) => JSON.parse(wavegate(folder, ...args, "--format", "json").stdout);

describe("check", () => {
  it("tells a finding as a compiler would, and exits with 1", () => {
    const { status, stdout, stderr } = wavegate(repository(BLOCKED).folder, "check");
    expect([status, stderr]).toEqual([1, ""]);
    expect(stdout).toMatch(
      /^error\[dry-run-blocked\]: .*\n +--> tls\/issuer.yaml:1\n +1 \| apiVersion: .*\n +2 \| kind: ClusterIssuer\n/,
    );
    expect(stdout).toMatch(
      / cause: Subscription openshift-operators\/cert-manager \(tls\/operator.yaml:1\)\n +why: .*\n +fix: /,
    );
    expect(stdout).toContain("Judged a fresh cluster");
  });

  it("gives JSON of the documented shape", () => {
    expect(json(repository(BLOCKED).folder, "check", "--argocd-version", "2.14")).toMatchObject({
      schemaVersion: 1,
      roots: [{ name: "apps/tls.yaml", live: false, argocd: { version: "2.14" } }],
      findings: [
        {
          rule: "dry-run-blocked",
          when: "rebuild",
          severity: "error",
          cause: { group: "operators.coreos.com", kind: "Subscription", name: "cert-manager" },
          subjects: [{ kind: "ClusterIssuer", name: "self-signed" }],
          source: { file: "tls/issuer.yaml", line: 1 },
        },
      ],
      resources: [],
      unresolved: [],
    });
  });

  it("fails at --fail-on, and folds the notes that do not", () => {
    const { folder } = repository({
      "app.yaml": yaml(application("a")),
      "a/a.yaml": yaml(object("example.com/v1", "Widget", "one")),
    });
    const [quiet, strict] = [wavegate(folder, "check"), wavegate(folder, "check", "--fail-on", "note")];
    expect([quiet.status, strict.status]).toEqual([0, 1]);
    expect(quiet.stdout).toMatch(/^Judged[^]*Result: 1 note\. --notes shows the notes\.\n$/);
    expect(strict.stdout).toMatch(/^note\[missing-provider\]/);
  });

  it("analyses alternative roots apart, and tells what they share once", () => {
    const { "apps/tls.yaml": app, ...rest } = BLOCKED;
    const overlays = {
      "clusters/prod/kustomization.yaml": kustomizeFile("../../base"),
      "clusters/lab/kustomization.yaml": kustomizeFile("../../base"),
    };
    const { folder } = repository({
      ...rest,
      ...overlays,
      "base/app.yaml": app,
      "base/kustomization.yaml": kustomizeFile("app.yaml"),
    });
    expect(json(folder, "check").findings.map(({ roots }) => roots)).toEqual([["clusters/lab", "clusters/prod"]]);
    expect(json(folder, "plan", "--root", "clusters/lab").roots).toMatchObject([{ name: "clusters/lab" }]);
  });

  it("with a snapshot and no folder, does not read the current one", () => {
    const { folder } = repository({ ...BLOCKED, "dump.txt": yaml(application("shop")) });
    const { findings, roots } = json(folder, "check", "--snapshot", "dump.txt");
    expect(roots).toMatchObject([{ live: true }]);
    expect(findings.filter(({ rule }) => rule === "dry-run-blocked")).toEqual([]);
  });

  it("joins dumps from a file, a folder and standard input, as of their newest timestamp", () => {
    const dumped = (name, creationTimestamp) => {
      const object = application(name);
      return yaml({ ...object, metadata: { ...object.metadata, creationTimestamp } });
    };
    const { folder } = repository({
      "a.yaml": dumped("a", "2026-03-02T10:00:00Z"),
      "gathered/apps/b.yaml": dumped("b", "2026-03-02T10:07:00Z"),
    });
    const flags = ["a.yaml", "gathered", "-"].flatMap((path) => ["--snapshot", path]);
    const input = `$ kubectl get applications\n${dumped("c", "2026-03-02T10:01:00Z")}`;
    const run = spawnSync(process.execPath, [bin, "check", ...flags, "--offline", "--format", "json"], {
      cwd: folder,
      env,
      input,
    });
    const { coverage, assumptions } = JSON.parse(run.stdout);
    expect([coverage.units, assumptions[0]]).toEqual([3, expect.stringContaining("2026-03-02 10:07:00 UTC")]);
  });

  it("fails only on findings that are not in the baseline, wherever the lines move", () => {
    const repo = repository(BLOCKED);
    expect(wavegate(repo.folder, "baseline", "--output", "wavegate-baseline.json").status).toBe(0);
    repo.write({ "tls/issuer.yaml": `# Moved\n\n${BLOCKED["tls/issuer.yaml"]}` });
    expect(wavegate(repo.folder, "check")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("1 in the baseline"),
    });
    repo.write({
      "apps/more.yaml": yaml(application("more")),
      "more/a.yaml": "apiVersion: v1\nkind: Pod\nmetadata: [",
    });
    expect(json(repo.folder, "check")).toMatchObject({
      findings: [{ rule: "render-failed" }],
      baselined: [{ rule: "dry-run-blocked" }],
    });
  });
});

describe("the formats of check", () => {
  const name = 'a"<b>&\x1b[2J\n::error::%';
  const files = {
    ...APP_OF_APPS,
    "issuers/issuer.yaml": "",
    "issuers/a, b:c.yaml": yaml({ ...ISSUER, metadata: { name } }),
  };
  const printed = (format, ...args) => wavegate(repository(files).folder, "check", "--format", format, ...args).stdout;

  it("SARIF fits the official schema", () => {
    const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);
    const sarif = JSON.parse(printed("sarif"));
    validate(sarif);
    expect(validate.errors).toBeNull();
    const [{ results, tool }] = sarif.runs;
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe("leaky-gate");
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("issuers/a%2C%20b%3Ac.yaml");
  });

  it("SARIF gives GitHub a file for a finding that has none", () => {
    const locations = (folder, ...args) =>
      JSON.parse(wavegate(folder, "check", "--format", "sarif", ...args).stdout).runs[0].results.map(
        ({ locations: [{ physicalLocation }] }) => physicalLocation.artifactLocation.uri,
      );
    const url = "https://git.example.com/other/shop.git";
    const other = repository({ "d/a.yaml": yaml(inWave("soon", object("v1", "ConfigMap", "a"))) });
    const live = (name, wave) => inWave(wave, application(name));
    const { folder } = repository({
      "shop.yaml": yaml(application("shop", { repoURL: url, path: "d" })),
      "dump.txt": yaml(live("db", -1), live("web", 0)),
    });
    expect(locations(folder, "--repo", `${url}=${other.folder}`)).toEqual(["shop.yaml"]);
    expect(locations(folder, "--snapshot", "dump.txt")).toEqual(["outside-the-repository/Application/argocd/db"]);
  });

  it("JUnit has a failure for what fails the run", () => {
    const xml = printed("junit", "--fail-on", "warning");
    expect(xml).toContain('tests="2" failures="1" errors="0" skipped="1"');
    expect(xml.match(/<\/?\w+/g).join("")).toBe(
      "<testsuites<testsuite<properties<property<property<property</properties<testcase<failure</failure</testcase<testcase<skipped</testcase<system</system</testsuite</testsuites",
    );
  });

  it("a GitHub annotation is one line", () => {
    expect(printed("github").split("\n")).toEqual([
      expect.stringMatching(
        /^::warning file=issuers\/a%2C b%3Ac.yaml,line=1,title=Wavegate leaky-gate::.*%0A: :error::%25/,
      ),
      "Wavegate: Coverage of 3 units: 2 read, 1 judged from the catalog, 0 not read.",
      "Wavegate: 1 warning.",
      "",
    ]);
  });

  it("text and Markdown carry no escape code or markup from a name", () => {
    expect(printed("text")).not.toContain("\x1b");
    expect(printed("markdown")).toMatch(/^## Wavegate: 1 warning[^]*a"\\<b\\>\\&/);
  });
});

describe("a command that cannot run exits with 2 and says why", () => {
  it.each([
    [["check", "nowhere"], "nowhere is not a folder"],
    [["check", "--format", "xml"], "Allowed choices are text, json"],
    [["check", "--repo", "x"], "It needs a name, an = and a folder."],
    [["check", "--snapshot", "none.yaml"], "none.yaml"],
    [["check", "--baseline", "none.json"], "The baseline none.json does not exist."],
    [["check", "--config", "typo.yaml"], 'typo.yaml:2: "ignores" is not a key of the file. Did you mean "ignore"?'],
    [["check", "--project", "a"], "need a cluster"],
    [["plan", "--output", "no/such.md"], "no/such.md cannot be written: its folder does not exist."],
    [["diff", "no-such-branch"], "has no revision no-such-branch"],
    [["snapshot"], "kubeconfig"],
    [["chek"], "Did you mean check?"],
  ])("%j", (args, message) => {
    const { folder } = repository({ ...BLOCKED, "typo.yaml": "version: 1\nignores: []" });
    expect(wavegate(folder, ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});

it("gives a pipe all of a long output, and ends quietly when its reader leaves", () => {
  const maps = Array.from({ length: 3000 }, (_, index) => inWave(index % 7, object("v1", "ConfigMap", `map-${index}`)));
  const { folder } = repository({ "app.yaml": yaml(application("maps")), "maps/all.yaml": yaml(...maps) });
  const errors = join(scratchFolder(), "errors");
  const script =
    '"$0" "$1" plan --offline --format json 2>"$2" | head -c 1 >/dev/null; "$0" "$1" plan --offline --format json | cat';
  const { units } = JSON.parse(
    execFileSync("sh", ["-c", script, process.execPath, bin, errors], { cwd: folder, env, encoding: "utf8" }),
  );
  expect(units[0].waves.flatMap(({ resources }) => resources)).toHaveLength(3000);
  expect(readFileSync(errors, "utf8")).toBe("");
});
