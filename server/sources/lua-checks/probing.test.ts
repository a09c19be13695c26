import { describe, expect, test } from "vitest";
import { checkFor } from "@/lib/controllers/argocd/health/check-for";
import { plainText } from "@/lib/model/message";
import { HEALTH, loadData } from "@/e2e/support/health/settings";

async function probe(group, kind, script, more = {}) {
  const { instance, problems } = await loadData({ [`${HEALTH}${group}_${kind}`]: script, ...more });
  const told = problems.map(({ severity, message }) => `${severity}: ${plainText(message)}`);
  return { check: checkFor(instance, group, kind), told };
}

const healthyIf = (test) =>
  `local s = obj.status or {}\nif ${test} then return { status = "Healthy" } end\nreturn { status = "Progressing" }`;
const IS_HEALTHY = '(s.health or {}).status == "Healthy"';
const IS_SYNCED = '(s.sync or {}).status == "Synced"';
const IS_READY = '((s.conditions or {})[1] or {}).status == "True"';

test.each([
  [`s.health == nil or ${IS_HEALTHY}`, "nothing"],
  ["s.health ~= nil", "nothing"],
  [IS_HEALTHY, "health"],
  [`${IS_HEALTHY} and obj.operation == nil`, "health"],
  [IS_SYNCED, "applied"],
  [`${IS_HEALTHY} and ${IS_SYNCED}`, "readiness"],
  [`${IS_HEALTHY} and (s.operationState or {}).phase == "Succeeded"`, "readiness"],
  [`${IS_HEALTHY} or not obj.metadata.annotations`, "unknown"],
])("an Application check that passes when %s proves %s", async (condition, proves) => {
  const { check, told } = await probe("argoproj.io", "Application", healthyIf(condition));
  expect(check).toMatchObject({ origin: "custom", proves });
  expect(told).toEqual([]);
});

test.each([
  ["true", { proves: "nothing" }],
  ["obj.status ~= nil", { proves: "nothing" }],
  ["s.conditions ~= nil", { proves: "nothing" }],
  [IS_READY, { proves: "readiness", passesStaleStatus: true }],
  ['s.phase == "Running"', { proves: "readiness", passesStaleStatus: true }],
  [
    `${IS_READY} and s.observedGeneration == obj.metadata.generation`,
    { proves: "readiness", passesStaleStatus: false },
  ],
  ["obj.spec.cluster.size == s.size", { proves: "unknown" }],
])("a check that passes when %s gives %j", async (condition, expected) => {
  const { check, told } = await probe("a.io", "B", healthyIf(condition));
  expect(check).toMatchObject(expected);
  expect(told).toEqual([]);
});

describe("faults of a script", () => {
  test.each([
    ["local a = 1\nif a then", /^error: .* does not compile at its line 2/, true],
    ["while true do end", /^error: .* fails: it does not finish/, true],
    ['hs.status = "Healthy"\nreturn hs', /^error: .* fails at its line 1: .*'hs'/, true],
    ['return "Healthy"', /^error: .* returned a string, not a table/, true],
    ["local hs = {}", /^error: .* gives no result/, undefined],
    [
      healthyIf('s.rare and string.find(s.rare, "x")'),
      /^error: .* closed library at its line 2: string.find/,
      undefined,
    ],
    [healthyIf("s.rare and s.rare:lower()"), /^error: .* closed library .*string.lower/, undefined],
    [healthyIf('obj.status.phase == "Ready"'), /^warning: .* has no status yet at its line 2/, undefined],
  ])("%j", async (script, message, broken) => {
    const { check, told } = await probe("a.io", "B", script);
    expect(told).toEqual([expect.stringMatching(message)]);
    expect(check.broken).toBe(broken);
  });

  test.each([
    `-- string.find is closed\n${healthyIf('s.text == "os.execute" or s.string and s.string.find')}`,
    `local os = require("os")\n${healthyIf("s.at == os.time()")}`,
    `local io = { read = 1 }\n${healthyIf("s.mode == io.read")}`,
  ])("%j needs no closed library", async (script) => {
    expect((await probe("a.io", "B", script)).told).toEqual([]);
  });

  test("useOpenLibs opens string, but not io", async () => {
    const open = { "resource.customizations.useOpenLibs.a.io_B": "true" };
    expect((await probe("a.io", "B", healthyIf('string.len("a") == 0'), open)).told).toEqual([]);
    const { check, told } = await probe("a.io", "B", healthyIf("io.read()"), open);
    expect(told).toEqual([expect.stringContaining("io.read")]);
    expect(check).toMatchObject({ proves: "unknown" });
    expect(check.broken).toBeUndefined();
  });

  test("Kubernetes' own kinds always have a status, so a script need not test for one", async () => {
    expect((await probe("apps", "Deployment", healthyIf("obj.status.readyReplicas == 1"))).told).toEqual([]);
  });
});
