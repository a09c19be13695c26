import fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, it } from "vitest";
import { decodeText } from "@/lib/base/yaml/decode";
import { loadYaml } from "@/lib/base/yaml/documents";
import { parseManifests } from "./manifests";

const parse = (text) => parseManifests(text, { file: "a.yaml" });
const map = (name, rest = "") => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;
const located = (text) => parse(text).manifests.map(({ object, source }) => [object.metadata.name, source.line]);

describe("scalars", () => {
  it.each([
    ["yes", true],
    ["Off", false],
    ["y", true],
    ["yEs", "yEs"],
    ["~", null],
    ["0644", 420],
    ["0o17", 15],
    ["0x1F", 31],
    ["1_000", 1000],
    ["-1", -1],
    ["08", 8],
    ["1e3", 1000],
    [".5", 0.5],
    [".", "."],
    ["e5", "e5"],
    ["12:30", "12:30"],
    ["2024-01-02", "2024-01-02"],
    ["1.2.3", "1.2.3"],
    ["'1'", "1"],
    ["!!str 1", "1"],
    ["!vault abc", "abc"],
    ["!Ref [a]", ["a"]],
  ])("reads %s as kubectl does", (text, value) => expect(loadYaml(`value: ${text}`)).toEqual({ value }));

  it("merges anchors, and lets the last of two equal keys win", () => {
    expect(loadYaml("a: &a {x: 1, z: 2}\nb: {<<: *a, z: 3}\nc: 1\nc: 2")).toEqual({
      a: { x: 1, z: 2 },
      b: { x: 1, z: 3 },
      c: 2,
    });
  });
});

describe("streams", () => {
  const stream = `# top\n---\n${map("a")}---\n\n--- # empty\n# about b\n\n${map("b")}...\n`;

  it("gives each object the line of its first key", () => {
    expect(located(stream)).toEqual([
      ["a", 3],
      ["b", 12],
    ]);
  });

  it.each([
    ["CRLF", Buffer.from(stream.replaceAll("\n", "\r\n"))],
    ["a byte order mark", Buffer.from(`\uFEFF${stream}`)],
    ["UTF-16LE", Buffer.from(`\uFEFF${stream}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\uFEFF${stream}`, "utf16le").swap16()],
  ])("reads the same with %s", (_, bytes) => expect(parse(decodeText(bytes))).toEqual(parse(stream)));

  it("opens Lists in YAML and in JSON", () => {
    const items = [loadYaml(map("a")), loadYaml(map("b"))];
    expect(located(dump({ kind: "List", items }))).toEqual([
      ["a", 3],
      ["b", 7],
    ]);
    expect(located(JSON.stringify({ kind: "List", items }, null, "\t"))).toEqual([
      ["a", 4],
      ["b", 11],
    ]);
    expect(parse("apiVersion: v1\nkind: List\nitems: null")).toEqual({ manifests: [], failures: [] });
  });

  it("names the line of a broken document and keeps the others", () => {
    const { manifests, failures } = parse(`${map("a")}---\nkind: X\n  bad: indent\n---\n${map("c")}`);
    expect(manifests).toHaveLength(2);
    expect(failures).toEqual([
      { message: expect.stringContaining("indentation"), source: { file: "a.yaml", line: 7 } },
    ]);
  });

  it("refuses an unquoted wave, and reads a null label as empty", () => {
    const { manifests, failures } = parse(
      `${map("a", "  annotations:\n    argocd.argoproj.io/sync-wave: 1\n")}---\n${map("b", "  labels:\n    team:\n")}`,
    );
    expect(failures[0].message).toBe(
      "ConfigMap a: the value of argocd.argoproj.io/sync-wave in metadata.annotations must be a string: quote it.",
    );
    expect(manifests.map(({ object }) => object.metadata.labels)).toEqual([{ team: "" }]);
  });
});

describe("Secrets", () => {
  const secret = (rest) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n${rest}`;

  it("keep their keys and lose their values", () => {
    const parsed = parse(
      secret(
        "  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: hunter2\nstringData: {a: hunter2}\nstringdata: {b: hunter2}",
      ),
    );
    expect(parsed.manifests[0].object.stringData).toEqual({ a: "" });
    expect(JSON.stringify(parsed)).not.toContain("hunter2");
  });

  it.each(["*hunter2", "!hunter2!x y", "!hunter2%zz a", '"hunter2', "hunter2: x: y", "!!map hunter2"])(
    "are not quoted in the error for %s",
    (value) => {
      const parsed = parse(secret(`stringData:\n  a: ${value}`));
      expect(JSON.stringify(parsed)).not.toContain("hunter2");
      expect(parsed.failures.length + parsed.manifests.length).toBe(1);
    },
  );

  it("register clusters by name and server", () => {
    const text = secret(
      `  labels: {argocd.argoproj.io/secret-type: cluster}\ndata: {name: ${btoa("edge")}}\nstringData: {server: "https://u:hunter2@edge", config: hunter2}`,
    );
    expect(parse(text).clusters).toMatchObject([{ name: "edge", server: "https://edge" }]);
  });
});

describe("limits", () => {
  const bomb = Array.from({ length: 12 }, (_, i) => `k${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`).join("\n");

  it.each([
    ["an alias bomb", `k0: &a0 x\n${bomb}`, "aliases"],
    ["a cyclic alias", "a: &a [*a]", "aliases"],
    ["deep nesting", `a: ${"[".repeat(50_000)}`, "nested"],
    ["a huge document", `a: ${"x".repeat(17 * 2 ** 20)}`, "16 MiB"],
  ])("refuses %s", (_, text, cause) => expect(parse(text).failures[0].message).toContain(cause));
});

describe("fuzzing", () => {
  it("never throws, and names only lines that exist", () => {
    const pieces = [
      "---",
      "...",
      "\n",
      "\r\n",
      "  ",
      "- ",
      ": ",
      "items",
      "kind",
      "apiVersion: v1\n",
      "kind: Secret\n",
      "metadata",
      "labels",
      "&a ",
      "*a",
      "<<",
      "[",
      "]",
      "{",
      "}",
      "|",
      '"',
      "#",
      "!!",
      "%",
      "null",
      "1",
      "__proto__",
    ];
    const text = fc
      .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string()), { size: "medium" })
      .map((list) => list.join(""));
    fc.assert(
      fc.property(text, (input) => {
        const { manifests, failures } = parse(input);
        for (const { source } of [...manifests, ...failures])
          expect(source.line).toBeLessThanOrEqual(input.split("\n").length);
      }),
      { numRuns: 2000 },
    );
  });

  it("reads back any JSON", () => {
    fc.assert(
      fc.property(
        fc.jsonValue(),
        (value) => void expect(JSON.stringify(loadYaml(JSON.stringify([value])))).toBe(JSON.stringify([value])),
      ),
    );
  });
});
