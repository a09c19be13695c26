/** Helm embeds Go's text/template and Sprig, and runs them with `missingkey=zero`. */
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { GENERATED_FUNCTIONS, sampleTemplates, TEMPLATE_DATA } from "@/e2e/support/render/go-templates";
import { scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { loadYaml } from "@/lib/base/yaml/documents";
import { FUNCTIONS, GoTemplates } from "./execute";
import { TemplateError, Unsupported } from "./template-error";

function outcomeOf(template) {
  try {
    return { template, output: new GoTemplates().render(template, JSON.parse(TEMPLATE_DATA), "zero") };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { template, refusal: error instanceof Unsupported ? undefined : error.message };
  }
}

/** Helm stops at the first template that fails. */
function runByHelm(templates) {
  const folder = writeFiles(scratchFolder(), {
    "Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}",
    "values.yaml": JSON.stringify({ data: TEMPLATE_DATA }),
    "templates/_all.tpl": templates.map((template, at) => `{{ define "${at}" }}${template}{{ end }}`).join("\n"),
    "templates/all.yaml": `{{ range until ${templates.length} }}
#= {{ include (toString .) (mustFromJson $.Values.data) | b64enc }}.{{ end }}`,
  });
  const { stdout, stderr } = spawnSync("helm", ["template", folder], { encoding: "utf8", maxBuffer: 2 ** 26 });
  const outputs = [...stdout.matchAll(/^#= (.*)\./gm)].map(([, text]) => Buffer.from(text, "base64").toString());
  return { outputs, stderr };
}

const outcomes = sampleTemplates(15, 4000).map(outcomeOf);

test("a template gives what it gives in Helm", () => {
  const passed = outcomes.filter(({ output }) => output !== undefined);
  const { outputs, stderr } = runByHelm(passed.map(({ template }) => template));
  expect(stderr).toBe("");
  expect(
    passed.map((one, at) => ({ ...one, real: outputs[at] })).filter(({ output, real }) => output !== real),
  ).toEqual([]);
  expect(passed.length).toBeGreaterThan(outcomes.length / 2);
});

test("each kind of refusal is Helm's too", () => {
  const kindOf = ({ refusal }) =>
    refusal
      .replace(/^\w+: /, "")
      .split(/,| with | over /)[0]
      .replace(/^\S+ (?=is|has|cannot)/, "");
  // A map that holds itself overflows Helm's stack.
  const refused = outcomes
    .filter(({ refusal }) => refusal && !refusal.includes("larger than"))
    .sort((a, b) => b.template.length - a.template.length);
  const shortest = new Map(refused.map((one) => [kindOf(one), one.template]));
  expect(shortest.size).toBeGreaterThan(15);
  expect([...shortest.values()].filter((template) => !runByHelm([template]).stderr.includes("_all.tpl"))).toEqual([]);
});

test("toYaml writes the data that Helm's does", () => {
  const template = '{{ toYaml (dict "data" . "texts" (list "yes" "0644" "1e3" "1_0" "a: b\\n c" "") "n" (add 1 2)) }}';
  expect(loadYaml(outcomeOf(template).output)).toEqual(loadYaml(runByHelm([template]).outputs[0]));
});

test("every function is compared", () => {
  // Helm replaces `fromJson`, and the other three are compared without their order.
  const compared = new Set(
    [...GENERATED_FUNCTIONS, "fromJson", "keys", "values", "toYaml"].map((name) => name.toLowerCase()),
  );
  expect(Object.keys(FUNCTIONS).filter((name) => !compared.has(name.replace(/^must/, "").toLowerCase()))).toEqual([]);
});
