import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { findContext } from "./kubeconfig";

const folder = mkdtempSync(join(tmpdir(), "wavegate-kubeconfig-"));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
const config = (name, port) => `
current-context: ${name}
contexts: [{ name: ${name}, context: { cluster: shared, user: me } }]
clusters: [{ name: shared, cluster: { server: "https://127.0.0.1:${port}" } }]
users: [{ name: me, user: { tokenFile: token } }]`;
const [first, second] = [write("first", config("one", 1)), write("second", config("two", 2))];

it("merges files so that the first to name something wins, and resolves their paths", () => {
  const env = { KUBECONFIG: [join(folder, "absent"), first, second].join(delimiter) };
  expect(findContext(undefined, undefined, env).name).toBe("one");
  expect(findContext("two", undefined, env)).toMatchObject({
    server: "https://127.0.0.1:1",
    user: { tokenFile: join(folder, "token") },
  });
});

it("keeps the spelling of a server, by which destinations are matched, but not its password", () => {
  const text = config("eks", 1).replace("127.0.0.1:1", "me:canary@0AB.eks.example.com:443/k8s?a=b");
  expect(findContext("eks", write("eks", text), {}).server).toBe("https://0AB.eks.example.com:443/k8s");
});

it("says what to do when there is none", () => {
  expect(() => findContext(undefined, undefined, { HOME: folder })).toThrow(/No kubeconfig found.*--kubeconfig/);
  expect(() => findContext(undefined, join(folder, "typo"), {})).toThrow(/typo: no such kubeconfig/);
});

it("lists the contexts when one is unknown", () => {
  expect(() => findContext("three", first, {})).toThrow('has no context "three". Its contexts: one.');
});

it("names the line of a broken file, and quotes none of it", () => {
  const broken = write("broken", "users:\n  - token: canary\n bad: [");
  expect(() => findContext(undefined, broken, {})).toThrow(/^(?![^]*canary).*broken:3: /);
});
