import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { remoteEstate } from "@/e2e/support/render/remote-estate";

const { bin, env } = builtCli();
const check = (cwd, ...flags) =>
  promisify(execFile)(process.execPath, [bin, "check", "--format=json", ...flags], { cwd, env }).catch(
    (error) => error,
  );

it("fetches and judges every kind of remote source, once its private host is allowed", async () => {
  const { folder, names, requests } = await remoteEstate();
  expect((await check(folder)).stdout).toContain("--allow-host 127.0.0.1");
  expect(requests()).toEqual([]);

  const { stdout, stderr } = await check(folder, "--allow-host=127.0.0.1");
  const findings = JSON.stringify(JSON.parse(stdout).findings);
  for (const name of names) expect(findings).toMatch(new RegExp(`Widget[ /](argocd/)?${name}\\b`));
  expect(stderr).toMatch(/^Rendering \d+ of \d+: fetching from 127.0.0.1\n/);
});

it("loads no CommonJS package late, since its chunk would have no named export", () => {
  const chunks = readdirSync(dirname(bin)).filter((name) => name.endsWith(".mjs"));
  const isBare = (name) => /^export default require_/m.test(readFileSync(join(dirname(bin), name), "utf8"));
  expect(chunks.filter(isBare)).toEqual([]);
});
