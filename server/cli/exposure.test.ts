import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, it, vi } from "vitest";
import { application } from "@/e2e/support/builders/argocd";
import { configMap, yaml } from "@/e2e/support/builders/manifests";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { repository } from "@/e2e/support/cli/repository";
import { chart, fakePrograms, scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { basic, serveGit } from "@/e2e/support/render/servers";
import { findProgram } from "@/server/base/run-program";

const { bin, env } = builtCli();
const withChart = (sources) => writeFiles(repository({ "apps.yaml": yaml(...sources) }).folder, chart("c", "c"));

it("puts no parameter's text and no password on a command line", async () => {
  const remote = repository({ "a/a.yaml": yaml(configMap("fetched")) }).folder;
  const host = await serveGit(dirname(remote), basic("robot:planted@1"));
  const repoURL = `http://robot:planted%401@${host.host}/${basename(remote)}`;
  const variables = [{ name: "a", value: "planted" }];
  const folder = withChart([
    application("chart", { path: "c", helm: { parameters: variables } }),
    application("program", { path: "j", directory: { jsonnet: { tlas: variables, extVars: variables } } }),
    application("remote", { repoURL, path: "a" }),
  ]);
  const name = "'got-' + std.length(a + std.extVar('a'))";
  writeFiles(folder, {
    "j/main.jsonnet": `function(a) { apiVersion: 'v1', kind: 'Pod', metadata: { name: ${name} } }`,
  });
  const log = join(scratchFolder(), "log");
  const logged = (program) => [program, `echo ${program} "$@" >> ${log}; exec ${findProgram(program)} "$@"`];
  fakePrograms(Object.fromEntries(["helm", "jsonnet", "git"].map(logged)));

  const args = [bin, "plan", "--format=json", "--allow-host=127.0.0.1"];
  const { stdout } = await promisify(execFile)("node", args, { cwd: folder, env: { ...env, PATH: process.env.PATH } });
  for (const rendered of ["chart-c", "got-14", "fetched"]) expect(stdout).toContain(`"${rendered}"`);
  const commands = readFileSync(log, "utf8");
  expect(commands).toMatch(/^helm template/m);
  expect(commands).not.toContain("planted");
});

it("leaves no input behind when it is killed, and removes what a stopped machine left", async () => {
  const [temporary, started] = [scratchFolder(), join(scratchFolder(), "started")];
  fakePrograms({ helm: `touch ${started}; while [ -e "$PWD/chart" ]; do sleep 0.1; done` });
  const folder = withChart([application("chart", "c")]);
  const options = { cwd: folder, env: { ...env, PATH: process.env.PATH, TMPDIR: temporary }, stdio: "ignore" };
  const run = spawn("node", [bin, "check", "--offline"], options);
  await vi.waitFor(() => expect(existsSync(started)).toBe(true), 60_000);
  const [left] = readdirSync(temporary);
  run.kill("SIGKILL");
  await once(run, "exit");
  await vi.waitFor(() => expect(readdirSync(temporary)).toEqual([]), 60_000);

  mkdirSync(join(temporary, left));
  await once(spawn("node", [bin, "check", "--offline"], { ...options, env: { ...env, TMPDIR: temporary } }), "exit");
  expect(readdirSync(temporary)).toEqual([]);
});
