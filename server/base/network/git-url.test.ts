import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseGitUrl, repositoryIdentity, withoutCredentials } from "./git-url";

describe("Git URLs", () => {
  it.each([
    "https://GitHub.com/Org/repo",
    "https://u:p@github.com/org/repo.git/",
    "git@github.com:org/repo.git",
    "ssh://git@ssh.github.com:443/org/repo",
  ])("knows %s for the same repository", (url) => expect(repositoryIdentity(url)).toBe("github.com/org/repo"));

  it.each([
    "",
    "--upload-pack=x",
    "/etc",
    "../other",
    "file:///etc",
    "file:/etc",
    "C:/repo",
    "ext::sh -c id",
    "fd::3",
    "helper::https://a/b",
    "s3://a/b",
    "ssh://-oProxyCommand=x/a",
    "ssh://-o@a/b",
    "git@a:-x",
    "https://a/b\nc",
    "https://a\\@b/c",
    "https://a/team/../other",
    "https://a#@b/c",
  ])("refuses %j", (url) => expect(parseGitUrl(url)).toBeUndefined());

  it("shows no credentials", () => {
    expect(withoutCredentials("https://u:p/a@ss@host/x?token=1")).toBe("https://host/x");
    expect(withoutCredentials("https://host/x//base?ref=v1")).toBe("https://host/x//base?ref=v1");
  });

  it("finds the host that a URL parser finds", () => {
    const text = fc
      .array(fc.constantFrom("a", "b.c", "@", ":", "/", "-", "80", "\\", "#", "?", "%40", ";"))
      .map((list) => `https://${list.join("")}`);
    fc.assert(
      fc.property(text, (url) => {
        const parsed = parseGitUrl(url);
        if (parsed && URL.canParse(url) && /[a-z]/.test(parsed.hostname))
          expect(parsed.hostname).toBe(new URL(url).hostname);
      }),
      { numRuns: 2000 },
    );
  });
});
