import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { application } from "@/e2e/support/builders/argocd";
import { configMap, object, yaml } from "@/e2e/support/builders/manifests";
import { APP_OF_APPS } from "@/e2e/support/builders/repositories";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { repository } from "@/e2e/support/cli/repository";
import { scratchFolder } from "@/e2e/support/render/repository";
import { packageFile } from "@/server/base/package-file";

const { bin, env } = builtCli();
const read = (file) => readFileSync(packageFile(file), "utf8");
const EXAMPLES = [...read("docs/ci.md").matchAll(/```yaml\n([^`]*)```/g)].map(([, example]) => example);
const MARKER = "<!-- wavegate-diff -->";

function shop(name) {
  const app = application("shop");
  app.metadata = { ...app.metadata, name, finalizers: ["resources-finalizer.argocd.argoproj.io"] };
  return { "apps/shop.yaml": yaml(app) };
}

/** A shallow clone of a branch with `changes`, in a repository whose rebuild has a race. */
function pullRequest(changes) {
  const root = parse(APP_OF_APPS["root.yaml"]);
  root.spec.syncPolicy = { automated: { prune: true } };
  const claim = object("v1", "PersistentVolumeClaim", "orders");
  const repo = repository({ ...APP_OF_APPS, ...shop("shop"), "root.yaml": yaml(root), "shop/claim.yaml": yaml(claim) });
  const base = repo.git(["rev-parse", "HEAD"]).trim();
  repo.commit({ "README.md": "A first commit" });
  repo.commit(changes);
  const folder = join(scratchFolder(), "clone");
  repo.git(["clone", "--quiet", "--depth=1", `file://${repo.folder}`, folder]);
  const standIn = `--repo ${root.spec.source.repoURL}=.`;
  return { folder, base, args: `--offline ${standIn}` };
}

const RENAME = shop("store");
const HARMLESS = { "shop/settings.yaml": yaml(configMap("settings")) };

/** A Git host's API that answers each GET from `pages`, and keeps the other requests. */
async function mockHost(pages) {
  const writes = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    if (method !== "GET") writes.push({ method, url, as: headers.authorization, ...JSON.parse(await text(request)) });
    const [value = {}, more] =
      (method === "GET" && Object.entries(pages).find(([end]) => url.includes(end))?.[1]) || [];
    response.writeHead(200, { "content-type": "application/json", ...more }).end(JSON.stringify(value));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, writes };
}

const runScript = (script, cwd, variables) =>
  new Promise((resolve) =>
    execFile(
      "bash",
      ["-c", script],
      { cwd, env: { ...env, NO_PROXY: "127.0.0.1", ...variables, WAVEGATE: bin } },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );

describe("the GitHub Action", () => {
  async function runAction(changes, given, comments) {
    const { folder, base, args } = pullRequest(changes);
    const host = await mockHost({ "/issues/7/comments": [comments] });
    const scratch = scratchFolder();
    const { inputs, runs } = parse(read("action.yml"));
    const all = { args, comment: "true", "github-token": "t", "sarif-file": join(scratch, "sarif"), ...given };
    const context = {
      ...Object.fromEntries(
        Object.entries(inputs).map(([name, input]) => [`inputs.${name}`, all[name] ?? input.default]),
      ),
      "github.event.pull_request.number": "7",
      "github.event.pull_request.base.sha": base,
    };
    const step = runs.steps.at(-1);
    const fill = (value) => value.replace(/\$\{\{ (\S+) \}\}/, (_, key) => context[key]);
    const result = await runScript(step.run, folder, {
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
      GITHUB_ACTION_PATH: packageFile(""),
      GITHUB_API_URL: host.url,
      GITHUB_REPOSITORY: "team/deploy",
      GITHUB_STEP_SUMMARY: join(scratch, "summary"),
      GH_CONFIG_DIR: scratch,
      XDG_STATE_HOME: scratch,
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_TELEMETRY: "false",
      DO_NOT_TRACK: "1",
    });
    return { ...result, writes: host.writes, written: (name) => readFileSync(join(scratch, name), "utf8") };
  }

  it("passes actionlint as the manual uses it, and so do the project's workflows", () => {
    const { folder } = repository({
      "action.yml": read("action.yml"),
      ".github/workflows/waves.yml": EXAMPLES[0].replace("OWNER/wavegate@REVISION", "./"),
      ".github/workflows/ci.yml": read(".github/workflows/ci.yml"),
    });
    expect(spawnSync("actionlint", { cwd: folder, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  });

  it("leads with what the merge destroys, fails, and updates its own comment", async () => {
    const others = { id: 40, user: { type: "User" }, body: MARKER };
    const own = { id: 41, user: { type: "Bot" }, body: `${MARKER}\nOld` };
    const { status, stdout, writes, written } = await runAction(RENAME, {}, [others, own]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^::error .*data-loss[^]*\n::warning file=issuers\/issuer.yaml,line=1,/);
    expect(writes).toMatchObject([{ method: "PATCH", url: "/repos/team/deploy/issues/comments/41", as: "token t" }]);
    const [marker, verdict, why] = writes[0].body.split("\n");
    expect([marker, verdict]).toEqual([MARKER, "## Wavegate: not safe to merge"]);
    expect(why).toContain("PersistentVolumeClaim orders");
    expect(written("summary").startsWith(writes[0].body)).toBe(true);
    expect(JSON.parse(written("sarif")).runs[0].results).toMatchObject([{ ruleId: "leaky-gate" }]);
  });

  it("is silent on a harmless merge where a rebuild is only reported", async () => {
    const given = { "fail-on": "warning", rebuild: "report", "sarif-file": "" };
    const { status, stdout, writes } = await runAction(HARMLESS, given, []);
    expect(status).toBe(0);
    expect(stdout).not.toMatch(/^::(warning|error)/m);
    expect(writes).toMatchObject([{ method: "POST", url: "/repos/team/deploy/issues/7/comments" }]);
    expect(writes[0].body.split("\n")[1]).toBe("## Wavegate: safe to merge");
  });
});

describe("the GitLab job", () => {
  it("fits GitLab's schema, as does the manual's use of it", () => {
    const { folder } = repository({ "job.yml": read("deploy/gitlab/wavegate.yml"), "use.yml": EXAMPLES[1] });
    const args = ["--builtin-schema", "vendor.gitlab-ci", "job.yml", "use.yml"];
    expect(spawnSync("check-jsonschema", args, { cwd: folder, encoding: "utf8" })).toMatchObject({ status: 0 });
  });

  it("fails on what the merge destroys, and updates its own note on a later page", async () => {
    const { folder, base, args } = pullRequest(RENAME);
    const host = await mockHost({
      "/user": [{ id: 5 }],
      "&page=1": [[{ id: 40, author: { id: 9 }, body: MARKER }], { "x-next-page": "2" }],
      "&page=2": [[{ id: 41, author: { id: 5 }, body: MARKER }]],
    });
    const { script, artifacts } = parse(read("deploy/gitlab/wavegate.yml")).wavegate;
    const { status, stdout } = await runScript(script.join("\n"), folder, {
      WAVEGATE_HOME: packageFile(""),
      WAVEGATE_ARGS: args,
      WAVEGATE_GITLAB_TOKEN: "t",
      CI_API_V4_URL: host.url,
      CI_MERGE_REQUEST_PROJECT_ID: "3",
      CI_MERGE_REQUEST_IID: "7",
      CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
    });
    expect(status).toBe(1);
    expect(stdout).toMatch(/error\[data-loss\][^]*warning\[leaky-gate\]/);
    const body = readFileSync(join(folder, artifacts.paths[0]), "utf8");
    expect(host.writes).toEqual([
      { method: "PUT", url: "/projects/3/merge_requests/7/notes/41", as: "Bearer t", body },
    ]);
    expect(readFileSync(join(folder, artifacts.reports.junit), "utf8")).toContain("leaky-gate");
  });
});
