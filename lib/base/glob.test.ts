import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { gitIn, repository, scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { matchesGlob } from "./glob";

const NAMES = ["a.x", "b.x", "ab", "c", "-", "{a,b}"];
const FILES = ["", "a/", "b/", "a/a/", "a/b/", "ba/a/b/"].flatMap((folder) => NAMES.map((name) => folder + name));
const contents = (files) => Object.fromEntries(files.map((file) => [file, ""]));

function globs(pieces, numRuns, { longest = 2, more = [] } = {}) {
  const name = fc.array(fc.constantFrom(...pieces.split(" ")), { minLength: 1, maxLength: longest });
  const names = fc.array(
    fc.oneof(
      name.map((all) => all.join("")),
      fc.constantFrom("a", "*", ...more),
    ),
    { minLength: 1, maxLength: 3 },
  );
  return [
    ...new Set(
      fc.sample(
        names.map((all) => all.join("/")),
        { seed: 15, numRuns, unbiased: true },
      ),
    ),
  ];
}

const selected = (glob, dialect, files = FILES) => files.filter((file) => matchesGlob(glob, file, dialect)).sort();
const listedByGit = (folder, pathspec) => gitIn(folder, "ls-files", "--", pathspec).split("\n").filter(Boolean).sort();

function renderedByHelm(files, expression) {
  const folder = writeFiles(scratchFolder(), {
    "Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}",
    "templates/all.yaml": `{{ $found := list }}${expression}\n# {{ toJson $found }}\n`,
    ...files,
  });
  return JSON.parse(/^# (\[.*)/m.exec(execFileSync("helm", ["template", folder], { encoding: "utf8" }))[1]);
}

test("pathspecs and double stars select what Git lists", () => {
  const folder = repository(contents(FILES));
  gitIn(folder, "add", ".");
  for (const glob of globs("a b .x * ** ? [ab] [!a] [^a] [a-c] [a-] []a] [ {a,b} \\a", 80))
    expect([glob, selected(glob, "pathspec")]).toEqual([glob, listedByGit(folder, glob)]);
  // Git's own `**` is doublestar's. It has no braces, takes a plain name for a folder, and wants a name after `/**`.
  for (const glob of globs("a b .x ? [ab] [a-c] a*", 50, { more: ["**"] }).map((start) => `${start}/*`))
    expect([glob, selected(glob, "doublestar")]).toEqual([glob, listedByGit(folder, `:(glob)${glob}`)]);
});

test("gobwas selects what Helm's Files.Glob does", () => {
  // The library itself goes wrong on some patterns, such as one with a wildcard at each side of braces.
  const all = globs("a b .x * [ab] [!a] [^a] [a-c] {a,b} {ab,c} \\a", 400, { more: ["**", "**.x", "?", "a?"] });
  const listed = renderedByHelm(
    { ...contents(FILES.map((file) => `f/${file}`)), "values.yaml": JSON.stringify({ all }) },
    `{{ range .Values.all }}{{ $names := list }}{{ range $name, $_ := $.Files.Glob (print "f/" .) }}
    {{- $names = append $names (trimPrefix "f/" $name) }}{{ end }}{{ $found = append $found $names }}{{ end }}`,
  );
  expect(all.map((glob) => [glob, selected(glob, "gobwas/")])).toEqual(all.map((glob, at) => [glob, listed[at]]));
});

test("path.Match selects what a .helmignore leaves out", () => {
  // Each pattern has a folder of its own.
  const all = globs("a b .x *a ? [ab] [!a] [^a] [a-c] {a,b} \\a", 150).filter((glob) => !glob.includes("/"));
  const files = all.flatMap((_, at) => NAMES.map((name) => `f${at}/${name}`));
  const patterns = all.map((glob, at) => `f${at}/${glob}`);
  const kept = renderedByHelm(
    { ...contents(files), ".helmignore": patterns.join("\n") },
    `{{ range $name, $_ := .Files.Glob "f*/*" }}{{ $found = append $found $name }}{{ end }}`,
  );
  const ignored = patterns.flatMap((pattern) => selected(pattern, "path.Match", files));
  expect(ignored.sort()).toEqual(files.filter((file) => !kept.includes(file)).sort());
});

test.each([
  ["*.yaml", "a/b.yaml", "gobwas", true],
  ["{a,b}/*", "b/c", "doublestar", true],
  ["a/**", "a", "doublestar", true],
  ["a**", "ab/c", "doublestar", false],
  ["**", "a/b", "path.Match", false],
  ["[a-]", "a", "path.Match", false],
  ["{a", "a", "doublestar", false],
  ["{a,b", "b", "gobwas", true],
  [`${"*a".repeat(30)}b`, "a".repeat(200), "gobwas", false],
])("%s on %s in %s", (glob, text, dialect, result) => expect(matchesGlob(glob, text, dialect)).toBe(result));

test("any text matches its escaped self", () => {
  fc.assert(fc.property(fc.string(), (text) => matchesGlob(text.replace(/\W/g, "\\$&"), text, "doublestar")));
});
