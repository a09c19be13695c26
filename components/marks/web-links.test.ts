import { expect, test } from "vitest";
import { argoCdAddress, sourceAddress } from "./web-links";

const source = { file: "apps/my shop.yaml", line: 7 };

test.each([
  ["https://github.com/org/repo.git", "https://github.com/org/repo/blob/abc/apps/my%20shop.yaml#L7"],
  ["git@github.com:org/repo.git", "https://github.com/org/repo/blob/abc/apps/my%20shop.yaml#L7"],
  ["ssh://git@gitlab.example.com:2222/a/b/c", "https://gitlab.example.com/a/b/c/-/blob/abc/apps/my%20shop.yaml#L7"],
  ["https://user:token@bitbucket.org/org/repo/", "https://bitbucket.org/org/repo/src/abc/apps/my%20shop.yaml#lines-7"],
  [
    "https://dev.azure.com/org/team/_git/repo",
    "https://dev.azure.com/org/team/_git/repo?path=/apps/my%20shop.yaml&line=7",
  ],
  ["javascript:alert(1)", undefined],
  ["file:///srv/repo", undefined],
  ["/srv/repo", undefined],
])("the line in %s", (url, address) => {
  expect(sourceAddress(source, [{ url, revision: "abc" }])).toBe(address);
});

test("a file in another repository does not borrow this one's revision", () => {
  const elsewhere = { file: "a.yaml", repository: "https://github.com/org/other" };
  const address = sourceAddress(elsewhere, [{ url: "https://github.com/org/repo", revision: "abc" }]);
  expect(address).toBe("https://github.com/org/other/blob/HEAD/a.yaml");
});

test("an Application links to Argo CD over http and https only", () => {
  const unit = { ref: { kind: "Application", namespace: "argocd", name: "shop" } };
  expect(argoCdAddress({ url: "https://argo.example.com/cd/" }, unit)).toBe(
    "https://argo.example.com/cd/applications/argocd/shop",
  );
  expect(argoCdAddress({ url: "javascript:alert(1)" }, unit)).toBeUndefined();
});
