import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { BLOCKED } from "@/e2e/support/builders/repositories";
import { application } from "@/e2e/support/builders/argocd";
import { REMOTE, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";

const { bin, env, wavegate } = builtCli();

/** Closes one of its pipes before it has written anything, and reads the other. */
async function withClosed(pipe, cwd, ...args) {
  const child = spawn(process.execPath, [bin, ...args, "--offline"], { cwd, env });
  child[pipe].destroy();
  const [other, [status]] = await Promise.all([
    text(child[pipe === "stdout" ? "stderr" : "stdout"]),
    once(child, "exit"),
  ]);
  return { status, other };
}

describe("a closed pipe", () => {
  it("ends a command quietly, with its verdict", async () => {
    expect(await withClosed("stdout", repository(BLOCKED).folder, "check")).toEqual({ status: 1, other: "" });
  });

  it("on standard error leaves the result whole", async () => {
    const { folder } = repository(BLOCKED);
    expect(await withClosed("stderr", folder, "fix")).toEqual({ status: 0, other: wavegate(folder, "fix").stdout });
  });

  it("on standard error keeps the status of a run that failed", async () => {
    expect(await withClosed("stderr", ".", "check", "no-such-folder")).toEqual({ status: 2, other: "" });
  });
});

it("fix does not pass a folder that is not its Applications' repository, and says so", () => {
  const url = "https://git.example.com/upstream/deploy.git";
  const { folder } = repository({
    ...BLOCKED,
    "apps/tls.yaml": yaml(application("tls", { repoURL: url, path: "tls" })),
  });
  const { status, stdout, stderr } = wavegate(folder, "fix");
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(`This folder's remote is ${REMOTE}, and Application tls syncs from ${url}.`);
});
