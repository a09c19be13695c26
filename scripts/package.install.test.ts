import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { applyEstate } from "@/e2e/support/chart/estate";
import { startServing } from "@/e2e/support/chart/running";
import { BLOCKED } from "@/e2e/support/builders/repositories";
import { repository } from "@/e2e/support/cli/repository";
import { remoteEstate } from "@/e2e/support/render/remote-estate";
import { startControlPlane, until } from "@/e2e/support/cluster/control-plane";

const CHECKOUT = realpathSync(new URL("..", import.meta.url));
const MOST_MEGABYTES = 40;

const outside = realpathSync(mkdtempSync(join(tmpdir(), "wavegate-install-")));
// A user's shell has none of what `npm test` and vitest add. npm's settings for a registry stay.
const isAdded = /^(npm_(?!config_)|npm_config_(local_prefix|prefix)$|INIT_CWD|NODE_(ENV|PATH)|VITEST|WAVEGATE_)/;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isAdded.test(name))),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
  KUBECONFIG: join(outside, "no-kubeconfig"),
  WAVEGATE_CACHE_DIR: join(outside, "cache"),
};
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 });

async function install(name, ...args) {
  const prefix = join(outside, name);
  mkdirSync(prefix);
  await run(prefix, "npm", "install", "--prefer-offline", "--no-audit", "--global", "--prefix", prefix, ...args);
  return { bin: join(prefix, "bin/wavegate"), folder: join(prefix, "lib/node_modules/wavegate") };
}

async function fromTarball() {
  const { stdout } = await run(CHECKOUT, "npm", "pack", "--pack-destination", outside);
  return install("from-tarball", join(outside, stdout.trim().split("\n").at(-1)));
}

/** The working tree as it is now, committed or not, in a repository of its own. */
async function fromGit() {
  const origin = join(outside, "origin.git");
  const git = (...args) =>
    run(CHECKOUT, "git", "--git-dir", origin, "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);
  await git("init", "--quiet", "--bare");
  await git("--work-tree=.", "add", "--all");
  await git("--work-tree=.", "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Everything");
  return install("from-git", "--install-links", `git+${pathToFileURL(origin)}`);
}

let plane, installed;
beforeAll(async () => {
  const startCluster = async () => applyEstate((plane = await startControlPlane()));
  const [tarball, git] = await Promise.all([fromTarball(), fromGit(), startCluster()]);
  installed = { tarball, git };
}, 900_000);
afterAll(async () => {
  await plane?.stop();
  rmSync(outside, { recursive: true, force: true });
});

async function expectPage(wavegate) {
  const page = await (await wavegate.get("/")).text();
  const assets = [...new Set(page.match(/\/_next\/static\/[^"\\]+\.(js|css)/g))];
  expect(assets.length).toBeGreaterThan(1);
  for (const asset of assets) expect((await wavegate.get(asset)).status, asset).toBe(200);
}

it("is a plugin of kubectl", async () => {
  const PATH = `${dirname(installed.tarball.bin)}:${env.PATH}`;
  const kubectl = (KUBECONFIG, ...args) =>
    promisify(execFile)("kubectl", ["wavegate", ...args], { cwd: outside, env: { ...env, PATH, KUBECONFIG } });
  const unitsOf = async (...args) =>
    JSON.parse((await kubectl(...args, "--offline", "--format=json")).stdout).units.map(({ ref }) => ref.name);

  const [help, current, elsewhere, named, refused] = await Promise.all([
    kubectl(env.KUBECONFIG, "check", "--help"),
    unitsOf(plane.kubeconfig, "plan", "-A"),
    unitsOf(plane.kubeconfig, "-n", "argocd", "plan"),
    unitsOf(env.KUBECONFIG, "--kubeconfig", plane.kubeconfig, "plan", "--context", "test"),
    kubectl(plane.kubeconfig, "plan", "--offline", "--as", "someone").catch((error) => error),
  ]);
  expect(help.stdout).toMatch(/^Usage: kubectl wavegate check .*^ {2}kubectl wavegate check /ms);
  for (const units of [current, elsewhere, named]) expect(units).toContain("shop");
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("cannot impersonate") });
});

describe.each(["tarball", "git"])("installed from %s", (source) => {
  const serving = (...args) =>
    startServing([installed[source].bin, ...args], { ...env, WAVEGATE_STATE_DIR: join(outside, source) }, outside);

  it("shows the demo, with its history", async () => {
    const wavegate = await serving("demo");
    await expectPage(wavegate);
    const { example, units, notices } = await wavegate.json("estate");
    expect({ example, notices, hasUnits: units.length > 0 }).toEqual({ example: true, notices: [], hasUnits: true });
    expect((await wavegate.json("leaks")).gates).not.toEqual([]);
  });

  it("serves a cluster, and still has its history after a restart", async () => {
    const serve = () => serving("serve", "--offline", "--kubeconfig", plane.kubeconfig);
    const first = await serve();
    await expectPage(first);
    const { now } = await first.json("estate");
    await until("that moment to be recorded", async () => (await first.get(`/api/v1/estate?at=${now}`)).ok);
    expect(await first.stop()).toBe(0);

    const replayed = await (await serve()).json(`estate?at=${now}`);
    expect(replayed.now).toBeLessThanOrEqual(now);
    expect(replayed.units.map(({ ref }) => ref.name)).toContain("shop");
  });

  it("checks a repository", async () => {
    const { folder } = repository(BLOCKED);
    const ended = await run(folder, installed[source].bin, "check", "--offline", "--format=json").catch(
      (error) => error,
    );
    expect(ended.code).toBe(1);
    expect(JSON.parse(ended.stdout).findings.map(({ rule }) => rule)).toContain("dry-run-blocked");
  });

  it("fetches charts and other remote sources, and judges them, in check and in serve", async () => {
    const { folder, names } = await remoteEstate();
    const flags = (cache) => [folder, "--allow-host=127.0.0.1", `--cache-dir=${join(outside, `${source}-${cache}`)}`];
    const ended = await run(folder, installed[source].bin, "check", "--format=json", ...flags("check")).catch(
      (error) => error,
    );
    const wavegate = await serving("serve", ...flags("serve"));
    await until("Git to be read", async () => (await wavegate.json("estate")).loading.length === 0);
    for (const { findings } of [JSON.parse(ended.stdout), await wavegate.json("findings")])
      for (const name of names) expect(JSON.stringify(findings)).toMatch(new RegExp(`Widget[ /](argocd/)?${name}\\b`));
  });

  it("is small, and holds no path of the machine that built it", () => {
    const dist = join(installed[source].folder, "dist");
    const files = readdirSync(dist, { recursive: true, encoding: "utf8" })
      .map((file) => join(dist, file))
      .filter((file) => statSync(file).isFile());
    expect(files.reduce((bytes, file) => bytes + statSync(file).size, 0) / 2 ** 20).toBeLessThan(MOST_MEGABYTES);
    const builtIn = source === "git" ? "/git-clone" : `${CHECKOUT}/`;
    expect(
      files.filter((file) => [builtIn, `"${CHECKOUT}"`].some((path) => readFileSync(file).includes(path))),
    ).toEqual([]);
  });
});
