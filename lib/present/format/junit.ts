import type { Severity } from "@/lib/model/finding";
import type { CheckResult, ReportedFinding } from "@/lib/view/check-result";
import { coverageSentences, unresolvedSentence } from "@/lib/view/coverage";
import { oneLine, xmlText } from "@/lib/base/escape";
import { findingPlainText } from "./finding-facts";
import { locationOf } from "@/lib/model/names";
import { reaches } from "@/lib/model/severity";

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${xmlText(oneLine(String(value)))}"`))
    .join("");
}

function findingCase(finding: ReportedFinding, failOn: Severity, rootCount: number): string {
  const { rule, message, severity, source } = finding;
  const text = xmlText(`${source ? `${locationOf(source)}\n` : ""}${findingPlainText(finding, rootCount)}`);
  const body = reaches(finding, failOn)
    ? `<failure${attributes({ type: severity, message })}>${text}</failure>`
    : `<system-out>${severity}: ${text}</system-out>`;
  const name = `${message} [${finding.id}]`;
  return `<testcase${attributes({ classname: rule, name, file: source?.file, line: source?.line })}>${body}</testcase>`;
}

/** A test case for each finding, which fails if the finding fails the run. Each unread part is a skipped case. */
export function checkJunit(
  { findings, unresolved, alternatives, coverageReport }: CheckResult,
  failOn: Severity,
  shortfall?: string,
): string {
  const coverageCase = (name: string, body: string) =>
    `<testcase classname="coverage" name="${name}">${body}</testcase>`;
  const cases = [
    ...findings.map((finding) => findingCase(finding, failOn, alternatives.length)),
    ...(coverageReport.blind
      ? [coverageCase("Enough was read", `<error${attributes({ message: coverageReport.blind })}/>`)]
      : []),
    ...(shortfall ? [coverageCase("Minimum coverage", `<failure${attributes({ message: shortfall })}/>`)] : []),
    // Many CI systems treat a report with no passing or failing test as broken.
    ...(findings.length === 0 && !coverageReport.blind ? ['<testcase classname="wavegate" name="No findings"/>'] : []),
    ...unresolved.map(
      (part) =>
        `<testcase${attributes({ classname: "unresolved", name: unresolvedSentence(part) })}><skipped/></testcase>`,
    ),
  ];
  const failures = findings.filter((finding) => reaches(finding, failOn)).length + (shortfall ? 1 : 0);
  const totals = { name: "wavegate", tests: cases.length, failures, errors: coverageReport.blind ? 1 : 0 };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes(totals)}>`,
    `  <testsuite${attributes({ ...totals, skipped: unresolved.length })}>`,
    "    <properties>",
    ...Object.entries(coverageReport.coverage).map(
      ([name, value]) => `      <property${attributes({ name: `coverage.${name}`, value })}/>`,
    ),
    "    </properties>",
    ...cases.map((testCase) => `    ${testCase}`),
    `    <system-out>${xmlText(coverageSentences(coverageReport).join("\n"))}</system-out>`,
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
