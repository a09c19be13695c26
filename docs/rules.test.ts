import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { RULE_NAMES } from "@/lib/model/rule-traits";
import { app, reportOf } from "@/e2e/support/builders/estates";
import { loadAllYaml } from "@/lib/base/yaml/documents";

const [, ...parts] = readFileSync(new URL("rules.md", import.meta.url), "utf8").split(/^### /m);
const sections = new Map(parts.map((part) => [part.slice(0, part.indexOf("\n")), part]));
const examples = [...sections].flatMap(([rule, text]) => {
  const example = /```yaml\n(# One Application[^`]*)```/.exec(text)?.[1];
  return example ? [[rule, example]] : [];
});

test("every rule has a section, and every section a rule", () => {
  expect([...sections.keys()].sort()).toEqual(RULE_NAMES.toSorted());
});

test.each(RULE_NAMES)("%s says how severe it is and how to fix it", (rule) => {
  expect(sections.get(rule)).toMatch(/\*\*(Error|Warning|Note)|\| Severity/);
  expect(sections.get(rule)).toMatch(/\*\*Fix:|\| Fix/);
});

test.each(examples)("the example of %s gives just that finding", (rule, example) => {
  expect(reportOf(app("example", loadAllYaml(example))).findings.map((finding) => finding.rule)).toEqual([rule]);
});
