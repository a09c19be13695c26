import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { dump } from "js-yaml";
import { afterAll, describe, expect, it, vi } from "vitest";
import { PLANTED } from "@/e2e/support/planted-secrets";
import { scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { readRecorded } from "./read-recorded";
import { splitDump } from "./split-dump";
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
  const objects = [PLANTED.secret, PLANTED.custom];
  const both = [list(PLANTED.secret), list(PLANTED.custom)];

  it.each([
    ["YAML", dump(list(PLANTED.secret, PLANTED.custom))],
    ["JSON", JSON.stringify(list(PLANTED.secret, PLANTED.custom))],
    ["gzipped", gzipSync(dump(list(PLANTED.secret, PLANTED.custom)))],
    ["documents", `${dump(PLANTED.secret)}---\n${dump(PLANTED.custom)}`],
    ["appended YAML", both.map((part) => dump(part)).join("")],
    ["appended objects", objects.map((part) => dump(part, { sortKeys: true })).join("")],
    ["a list, then an object", dump(both[0], { noArrayIndent: true }) + dump(PLANTED.custom)],
    ["a JSON array", JSON.stringify(objects, null, 2)],
    ["a YAML array", dump(objects)],
    ["an object, then an array", dump(PLANTED.secret) + dump([PLANTED.custom])],
    ["JSON lines", objects.map((part) => `${JSON.stringify(part)}\n`).join("")],
    ["JSON with no line between", both.map((part) => JSON.stringify(part)).join("")],
    ["watch events", objects.map((object) => JSON.stringify({ type: "ADDED", object })).join("\n")],
    ["YAML, then JSON", dump(PLANTED.secret) + JSON.stringify(PLANTED.custom, null, 2)],
    ["an indented paste", objects.map((part) => dump(part).replace(/^/gm, "    ").trimEnd()).join("\n")],
    ["with an empty list", [both[0], list(), both[1]].map((part) => dump(part)).join("")],
    ...[
      "$ kubectl get widgets \\\n    -o yaml",
      "\u001B[32mann@laptop\u001B[0m:~/ops$ kubectl get widgets -o yaml",
      "[ann@bastion ~]$ oc get widgets",
      "PS C:\\ops> kubectl get widgets",
      "~/ops (main) » k get widgets",
      "error: the server doesn't have a resource type: widgets",
      "```\nAnd the widgets:\n\n```yaml",
    ].flatMap((noise) => [
      [`YAML around ${noise}`, [noise, dump(both[0]), noise, dump(both[1]), noise].join("\n")],
      [`JSON around ${noise}`, [noise, JSON.stringify(both[0], null, 2), noise, JSON.stringify(both[1])].join("\n")],
    ]),
    ["with a warning inside", dump(list(...objects)).replace("\n    kind", "\nWarning: v1 is deprecated: use v2$&")],
    ["appended JSON", both.map((part) => `${JSON.stringify(part, null, 4)}\n`).join("")],
  ])("opens as %s", async (_, content) => {
    const recorded = await open(content);
    const { kinds, connection } = recorded.clusters(5).get("in-cluster");
    expect(recorded.at).toBeUndefined();
    expect(connection).toEqual({ state: "recorded", since: 5 });
    expect(kinds).toEqual((await open(JSON.stringify(list(...objects)))).clusters(5).get("in-cluster").kinds);
    expect([...kinds.keys()]).toEqual(["Secret", "example.com/Widget"]);
  });

  const pod = (name, metadata = {}, status = {}) => ({
    ...{ apiVersion: "v1", kind: "Pod" },
    metadata: { name, namespace: "shop", ...metadata },
    status,
  });
  const podsOf = (recorded) => recorded.clusters(0).get("in-cluster").kinds.get("Pod");

  it("gives a key that sorts before apiVersion to the object that it begins", () => {
    const slice = { addressType: "IPv4", apiVersion: "discovery.k8s.io/v1", kind: "EndpointSlice", metadata: {} };
    const values = [pod("a"), slice, slice];
    expect(splitDump(values.map((value) => dump(value)).join("")).map(({ value }) => value)).toEqual(values);
  });

  it("joins files and folders, with the later state of an object, and goes on past a damaged file", async () => {
    const gathered = writeFiles(scratchFolder(), {
      "namespaces/shop/core/pods.yaml": dump({ apiVersion: "v1", kind: "PodList", items: [pod("b")] }),
      "namespaces/shop/pods/a/a.yaml": dump(pod("a", { resourceVersion: "12" }, { phase: "Running" })),
      "namespaces/shop/pods/a/logs/current.log": dump(pod("logged")),
      "etcd_info/members.json": '{"members": [{}]}',
      timestamp: "2026-03-02 10:00:00",
    });
    writeFileSync(file, dump(pod("a", { resourceVersion: "9" }, { phase: "Pending" })) + dump(pod("c")));
    const { coverage, namespaces } = podsOf(await readRecorded([gathered, file]));
    expect([...namespaces.get("shop").keys()].sort()).toEqual(["a", "b", "c"]);
    expect([namespaces.get("shop").get("a").status.phase, coverage.namespaces]).toEqual(["Running", ["shop"]]);

    writeFiles(gathered, { "cut.yaml": 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: "d' });
    const recorded = await readRecorded(gathered);
    expect(recorded.clusters(0).get("in-cluster").unread).toEqual([
      expect.stringContaining("cut.yaml:4: invalid YAML"),
    ]);
    expect(podsOf(recorded).coverage.namespaces).toEqual([]);
    await expect(readRecorded([VERSION_1, file])).rejects.toThrow("Give it without other files");
  });

  it("knows its newest timestamp, and takes none that lies ahead", async () => {
    const conditions = [{ lastTransitionTime: "2026-03-02T10:05:00Z" }];
    const metadata = { creationTimestamp: "2026-03-02T10:00:00Z", deletionTimestamp: "2026-03-02T10:06:00Z" };
    const recorded = await open(dump(pod("a", metadata, { conditions, notAfter: "2027-01-01T00:00:00Z" })));
    expect(recorded.newestTime).toBe(Date.parse("2026-03-02T10:05:00Z"));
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
    ["apiVersion: v1\nitems:\n  - a: [\n", "state:3: invalid YAML"],
    [dump(list(PLANTED.custom, { kind: "Pod" })), "item 2 of this list is not a Kubernetes object"],
    [`${dump(pod("a"))}10:42 ${JSON.stringify(pod("b"))}`, "state:7: other text stands before the object"],
    ["NAME   READY\nweb    1/1\n", "holds no Kubernetes objects"],
    [
      `${JSON.stringify(pod("a"))}\n${JSON.stringify(pod("b")).slice(0, -9)}`,
      "state:2: the JSON that begins here is cut",
    ],
    [dump(pod("a")).replace("  namespace", "wrapped text\n$&"), /state:[56]: invalid YAML/],
  ])("is refused as %j", (content, cause) => expect(open(content)).rejects.toThrow(cause));

  it("names a missing file", () => expect(readRecorded(join(folder, "typo"))).rejects.toThrow("typo: no such file"));
});
