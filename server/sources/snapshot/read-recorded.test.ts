import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { dump } from "js-yaml";
import { afterAll, describe, expect, it, vi } from "vitest";
import { PLANTED } from "@/e2e/support/planted-secrets";
import { readRecorded } from "./read-recorded";
import { writeSnapshot } from "./write-snapshot";

const VERSION_1 = fileURLToPath(new URL("../../../e2e/fixtures/formats/snapshot-1.snapshot", import.meta.url));
const stored = readFileSync(VERSION_1, "utf8");
const folder = mkdtempSync(join(tmpdir(), "wavegate-snapshot-"));
const file = join(folder, "state");
afterAll(() => rmSync(folder, { recursive: true }));

function open(content) {
  writeFileSync(file, content);
  return readRecorded(file);
}
const widgetIn = (clusters) =>
  clusters.get("in-cluster").kinds.get("example.com/Widget").namespaces.get("shop").get("a");

describe("a snapshot", () => {
  it("opens in version 1, with its moment, gaps and verdicts", async () => {
    const recorded = await readRecorded(VERSION_1);
    const clusters = recorded.clusters(0, { fingerprint: () => "new", verdicts: () => ({}) });
    expect(recorded.at).toBe(Date.parse("2026-03-02T10:45:00Z"));
    expect(widgetIn(clusters).verdicts).toEqual({ "3f2a": { health: "Degraded", message: "no power" } });
    expect(clusters.get("in-cluster").kinds.get("Pod").coverage.state).toBe("forbidden");
    expect(clusters.get("edge").connection).toMatchObject({ state: "recorded", error: "No answer for 5 s." });
  });

  it("is written as it was read, and names what it lacks", async () => {
    const { at, clusters } = await open(stored);
    expect(await writeSnapshot(file, clusters(0), at)).toEqual(JSON.parse(stored).unread);
    expect((await readRecorded(file)).clusters(0)).toEqual(clusters(0));
    await expect(writeSnapshot(join(folder, "no/state"), clusters(0), at)).rejects.toThrow(/Cannot write .*ENOENT/);
    expect(readdirSync(folder)).toEqual(["state"]);
  });

  it.each([
    [stored.slice(0, 700), "damaged snapshot: it is cut short"],
    [stored.replace('"name":"b",', '"name":"b" '), "damaged snapshot: it is not valid JSON at line 6"],
    [stored.replace('"state":"listed"', '"state":"fine"'), "clusters.0.kinds.1.coverage.state"],
    [stored.replace('"name":"b",', ""), "clusters.0.kinds.1.objects.1: not an object"],
    [stored.replace('"verdicts":{', '"verdicts":{"x":null,'), "its verdicts are not a map of maps"],
    [stored.replace('"version":1', '"version":2'), "version 2; this Wavegate reads up to 1"],
    [gzipSync(stored).subarray(0, 60), "gzip stream is cut short"],
  ])("is refused when damaged (%#)", (content, cause) => expect(open(content)).rejects.toThrow(cause));
});

describe("a dump", () => {
  const list = (...items) => ({ apiVersion: "v1", items, kind: "List" });
  const both = [list(PLANTED.secret), list(PLANTED.custom)];

  it.each([
    ["YAML", dump(list(PLANTED.secret, PLANTED.custom))],
    ["JSON", JSON.stringify(list(PLANTED.secret, PLANTED.custom))],
    ["gzipped", gzipSync(dump(list(PLANTED.secret, PLANTED.custom)))],
    ["documents", `${dump(PLANTED.secret)}---\n${dump(PLANTED.custom)}`],
    ["appended YAML", both.map((part) => dump(part)).join("")],
    ["appended JSON", both.map((part) => `${JSON.stringify(part, null, 4)}\n`).join("")],
  ])("opens as %s", async (_, content) => {
    const recorded = await open(content);
    const { kinds, connection } = recorded.clusters(5).get("in-cluster");
    expect(recorded.at).toBeUndefined();
    expect(connection).toEqual({ state: "recorded", since: 5 });
    expect([...kinds.keys()]).toEqual(["Secret", "example.com/Widget"]);
  });

  it("is judged whole, and again only when the scripts change", async () => {
    const recorded = await open(dump(PLANTED.custom));
    const verdicts = vi.fn(({ spec }) => ({ one: { health: spec.rootPassword ? "Healthy" : "Missing" } }));
    expect(widgetIn(recorded.clusters(0)).verdicts).toBeUndefined();
    recorded.clusters(0, { fingerprint: () => "one", verdicts });
    expect(widgetIn(recorded.clusters(0, { fingerprint: () => "one", verdicts })).verdicts.one.health).toBe("Healthy");
    expect(verdicts).toHaveBeenCalledOnce();
  });

  it("gives whole specs to the renderer, and none to a snapshot", async () => {
    const plain = { ...PLANTED.application, metadata: { name: "plain" }, spec: { source: { path: "apps" } } };
    const recorded = await open(dump(list(plain, ...Object.values(PLANTED))));
    expect(recorded.definitions().map(({ object }) => object.spec)).toContainEqual(PLANTED.application.spec);
    await writeSnapshot(file, recorded.clusters(0), 0);
    expect(readFileSync(file, "utf8")).not.toContain("canary");
    expect((await readRecorded(file)).definitions().map(({ object }) => object.spec)).toEqual([plain.spec]);
  });

  it.each([
    ["", "holds no Kubernetes objects"],
    ["apiVersion: v1\nitems:\n- { apiVersion: v1, kind: Pod, metadata: { name: a } }", "is cut short"],
    ["kind: List\nitems:\n  - a: [\n", "state:3: invalid YAML"],
    [dump(list(PLANTED.custom, { kind: "Pod" })), "item 2 is not a Kubernetes object"],
  ])("is refused as %j", (content, cause) => expect(open(content)).rejects.toThrow(cause));

  it("names a missing file", () => expect(readRecorded(join(folder, "typo"))).rejects.toThrow("typo: no such file"));
});
