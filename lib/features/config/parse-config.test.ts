import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { format } from "prettier";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { configJsonSchema } from "./json-schema";
import { parseConfig } from "./parse-config";

const VERSION_1 = readFileSync(new URL("../../../e2e/fixtures/formats/config-1.yaml", import.meta.url), "utf8");
const read = (text) => parseConfig(text, "wavegate.yaml");

describe("wavegate.yaml", () => {
  it("opens a file of version 1", () => {
    expect(read(VERSION_1)).toEqual({
      roots: [
        { path: "clusters/prod" },
        { name: "site", path: "charts/site", values: ["site.yaml"], set: ["tls.enabled=true"], releaseName: "demo" },
      ],
      repos: { "https://git.example.com/deploy.git": "../deploy" },
      charts: { "cert-manager": "vendor/cert-manager" },
      plugins: { overlays: "kustomize" },
      clusters: [{ name: "edge", server: "https://edge.example.com", context: "edge-admin", labels: { tier: "edge" } }],
      providers: [{ apiGroups: ["cilium.io"], reason: "Terraform installs it." }],
      needs: [{ consumer: { kind: "Deployment", name: "shop" }, provider: { name: "vault" }, moment: "ready" }],
      ignore: [
        {
          rule: "unordered",
          unit: { name: "lab-*" },
          reason: "Rebuilt by hand.",
          expires: Date.parse("2027-04-01T00:00Z"),
        },
      ],
      silences: [{ unit: { name: "shop" }, reason: "Migration.", expires: Date.parse("2027-03-31T16:00Z") }],
      waves: [{ name: "CRDs", wave: -2, resources: [{ kind: "Application", name: "*-crds" }] }],
      argocdVersion: "3.1",
      stuckAfterSeconds: 600,
    });
  });

  it.each(["", "# nothing yet\n", "---\n", "version: 1\nignore:\n  # - rule: unordered\n"])(
    "takes %j for the defaults",
    (text) => {
      expect(read(text)).toEqual(DEFAULT_CONFIG);
    },
  );

  it("refuses a kind that could match nothing", () => {
    expect(() => read("waves:\n  - {name: a, wave: 1, resources: [{kind: deployment}]}")).toThrow(
      /:2: .*such as Deployment/,
    );
  });

  it("keeps the spelling of a number that is meant as text", () => {
    const config = read(
      "argocdVersion: 2.10\nroots:\n  - 2024\n  - {path: x, name: 007}\nclusters: [{name: a, labels: {gpu: true}}]",
    );
    expect(config.argocdVersion).toBe("2.10");
    expect(config.roots).toEqual([{ path: "2024" }, { path: "x", name: "007" }]);
    expect(config.clusters[0].labels).toEqual({ gpu: "true" });
  });

  it("takes a wave in quotes, and a time as people write it", () => {
    const config = read(
      'version: "1"\nwaves: [{name: a, wave: "-2"}]\nignore: [{id: a, reason: b, expires: 2027-03-31 18:00+0200}]',
    );
    expect([config.waves[0].wave, config.ignore[0].expires]).toEqual([-2, Date.parse("2027-03-31T16:00Z")]);
  });

  it.each([
    ["plugins:\n  a:", "2: plugins.a has no value."],
    [
      "ignore: [{id: a, reason: b, expires: 2027-02-31}]",
      "1: ignore[0].expires must be like 2027-03-31 or 2027-03-31T18:00:00Z.",
    ],
    ["version: 1\nignores: []", '2: "ignores" is not a key of the file. Did you mean "ignore"?'],
    ["roots:\n  - path: a\n    value: [b]", '3: "value" is not a key of roots[0]. Did you mean "values"?'],
    [
      "needs:\n  - consumer: {name: a}\n    provider:\n      name: b\n      colour: c",
      '5: "colour" is not a key of needs[0].provider. Use one of: group, kind, namespace, name, cluster.',
    ],
    [
      "ignore:\n  - reason: a\n    rule: leaky_gate",
      '3: ignore[0].rule cannot be "leaky_gate". Did you mean "leaky-gate"?',
    ],
    ["\nignore:\n  - rule: unordered", '3: ignore[0] needs "reason".'],
    ["ignore:\n  - reason: a", "2: ignore[0] would hide every finding. Give it an id, rule, unit, cause or subject."],
    [
      "ignore:\n  - id: a\n    reason: b\n    expires: 01/02/2027",
      "4: ignore[0].expires must be like 2027-03-31 or 2027-03-31T18:00:00Z.",
    ],
    ["silences:\n  - {unit: {name: a}, reason: b}", '2: silences[0] needs "expires".'],
    ["waves:\n  - name: a\n    wave: early", "3: waves[0].wave must be a whole number."],
    ["roots: apps", "1: roots must be a list."],
    ["version: 2", "1: version must be 1. A file of a later version needs a later Wavegate."],
    ["roots: []\n---\nroots: []", "2: The file must hold one YAML document."],
    ["roots: []\nroots: []", "2: This is not valid YAML: Map keys must be unique."],
    [
      "waves:\n  - name: a\n    wave: 1\n    units:\n      name: *-crds",
      "5: This is not valid YAML: *-crds names no anchor. Put a pattern that starts with * in quotes.",
    ],
  ])("names the line of the mistake in %j", (text, message) => {
    expect(() => read(text)).toThrow(new Error(`wavegate.yaml:${message}`));
  });

  it("tells all mistakes at once, in the order of the file", () => {
    expect(() => read("wave: []\nstuckAfterSeconds: 0")).toThrow(
      /^wavegate.yaml:1: .*"waves"\?\nwavegate.yaml:2: .*above 0\.$/,
    );
  });
});

describe("its JSON Schema", () => {
  it("is up to date (npm run rules writes it)", async () => {
    const text = await format(JSON.stringify(configJsonSchema()), { parser: "json", printWidth: 120 });
    await expect(text).toMatchFileSnapshot("../../../wavegate.schema.json");
  });

  it("takes a valid file and refuses an unknown key", () => {
    const isValid = new Ajv({ strict: false, validateFormats: false }).compile(configJsonSchema());
    expect(isValid(parse(VERSION_1))).toBe(true);
    expect(isValid({ roots: [{ path: "a", value: [] }] })).toBe(false);
  });
});
