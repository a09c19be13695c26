import { RULES } from ".";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { RULE_TABLE } from "@/lib/model/rule-table";

const FOLDER = "lib/analysis/rules";
const GENERATED = "lib/model/rule-table.ts";

const productLines = ["app", "components", "lib", "server"]
  .flatMap((top) => readdirSync(top, { recursive: true }).map((path) => `${top}/${path}`))
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file) && file !== GENERATED)
  .flatMap((file) =>
    readFileSync(file, "utf8")
      .split("\n")
      .map((text, index) => ({ file, text, place: `${file}:${index + 1}` })),
  );

test("the folder holds a file and a test for each rule in the list, and nothing else", () => {
  const names = ["index", ...RULES.map(({ id }) => id)];
  // A rule with many tests may have more files of them, such as early-wave-upgrades.test.ts.
  const isFurtherTest = (file) => names.some((name) => file.startsWith(`${name}-`) && file.endsWith(".test.ts"));
  expect(
    readdirSync(FOLDER)
      .filter((file) => !isFurtherTest(file))
      .sort(),
  ).toEqual(["shared", ...names.flatMap((name) => [`${name}.ts`, `${name}.test.ts`])].sort());
});

test("the table of traits is current (npm run rules writes it)", () => {
  expect(Object.entries(RULE_TABLE)).toEqual(RULES.map(({ id, traits }) => [id, traits]));
});

test.each(RULES)("only its own file spells $id", ({ id }) => {
  const asValueOrKey = new RegExp(`["']${id}["']|^\\s*${id}:`);
  // These two are plain words too, so for them only a line that speaks of a rule counts.
  const isAboutRule = (text) => !["deadlock", "unhealthy"].includes(id) || /rule/i.test(text);
  const spelling = productLines.filter(({ text }) => asValueOrKey.test(text) && isAboutRule(text));
  expect(spelling.filter(({ file }) => file !== `${FOLDER}/${id}.ts`).map(({ place }) => place)).toEqual([]);
});

test("code outside the analysis, such as the browser's, imports no rule", () => {
  const importing = productLines.filter(
    ({ file, text }) => !file.startsWith("lib/analysis/") && text.includes(`"@/${FOLDER}`),
  );
  expect(importing.map(({ place }) => place)).toEqual([]);
});
