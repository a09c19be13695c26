import { expect, test } from "vitest";
import { sourceAddress } from "./source-address";

const SHA = "0123456789".repeat(4);
const FILE = "apps/my%20shop.yaml";
const source = { file: "apps/my shop.yaml", line: 7 };
const github = `https://github.com/org/repo/blob/${SHA}/${FILE}#L7`;
const azure = `https://dev.azure.com/org/team/_git/repo?path=/${FILE}&version=GC${SHA}&line=7&lineEnd=8&lineStartColumn=1&lineEndColumn=1`;
const bitbucketServer = `https://git.example.com/projects/ops/repos/repo/browse/${FILE}?at=${SHA}#7`;

test.each([
  ["https://github.com/org/repo.git", github],
  ["git@github.com:org/repo.git", github],
  ["ssh://git@ssh.github.com:443/org/repo", github],
  ["ssh://git@gitlab.example.com:2222/a/b", `https://gitlab.example.com/a/b/-/blob/${SHA}/${FILE}#L7`],
  ["https://code.example.com/a/b/c.git", `https://code.example.com/a/b/c/-/blob/${SHA}/${FILE}#L7`],
  ["https://user:token@bitbucket.org/org/repo/", `https://bitbucket.org/org/repo/src/${SHA}/${FILE}#lines-7`],
  ["https://git.example.com/scm/ops/repo.git", bitbucketServer],
  ["ssh://git@git.example.com:7999/ops/repo.git", bitbucketServer],
  ["https://org@dev.azure.com/org/team/_git/repo", azure],
  ["git@ssh.dev.azure.com:v3/org/team/repo", azure],
  ["ssh://org@vs-ssh.visualstudio.com/v3/org/team/repo", azure],
  ["http://gitea.lan:3000/org/repo.git", `http://gitea.lan:3000/org/repo/src/commit/${SHA}/${FILE}#L7`],
  ["http://gitea-http.gitea.svc:3000/org/repo.git", undefined],
  ["javascript:alert(1)", undefined],
  ["file:///srv/repo", undefined],
  ["/srv/repo", undefined],
])("the line in %s", (url, address) => {
  expect(sourceAddress(source, [{ url, revision: SHA, isWorkingFolder: true }])).toBe(address);
});

test("a file takes the commit of its own repository, and of no other", () => {
  const working = { url: "https://github.com/org/fleet", revision: "f".repeat(40), isWorkingFolder: true };
  const other = { url: "git@github.com:org/repo.git", revision: `main@sha1:${SHA}` };
  const elsewhere = { ...source, repository: "https://github.com/org/repo" };
  expect(sourceAddress(elsewhere, [working])).toBe(github.replace(SHA, "HEAD"));
  expect(sourceAddress(elsewhere, [working, other])).toBe(github);
  expect(sourceAddress(source, [other])).toBeUndefined();
});

test.each([
  "https://charts.example.com",
  "oci://ghcr.io/org/charts",
  "https://gitlab.com/api/v4/projects/1/packages/helm/stable",
  "https://github.com/org/repo/releases/download/v1/install.yaml",
])("%s is no Git repository", (repository) => {
  expect(sourceAddress({ ...source, repository }, [])).toBeUndefined();
});
