import type { Severity } from "@/lib/model/finding";
import { unresolvedSentence, type CheckResult, type ToldFinding } from "./check-result";
import { oneLine, xmlText } from "./escape";
import { findingPlainText } from "./finding-facts";
import { locationOf } from "./names";
import { reaches } from "./severity";

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${xmlText(oneLine(String(value)))}"`))
    .join("");
}

function findingCase(finding: ToldFinding, failOn: Severity, rootCount: number): string {
  const { rule, message, severity, source } = finding;
  const text = xmlText(`${source ? `${locationOf(source)}\n` : ""}${findingPlainText(finding, rootCount)}`);
  const body = reaches(finding, failOn)
    ? `<failure${attributes({ type: severity, message })}>${text}</failure>`
    : `<system-out>${severity}: ${text}</system-out>`;
  const name = `${message} [${finding.id}]`;
  return `<testcase${attributes({ classname: rule, name, file: source?.file, line: source?.line })}>${body}</testcase>`;
}

/** A test case for each finding. It fails if the finding fails the run, and an unread part is a skipped one. */
export function checkJunit({ findings, unresolved, alternatives }: CheckResult, failOn: Severity): string {
  const cases = [
    ...findings.map((finding) => findingCase(finding, failOn, alternatives.length)),
    // Many CI systems treat a report with no passing or failing test as broken.
    ...(findings.length === 0 ? ['<testcase classname="wavegate" name="No findings"/>'] : []),
    ...unresolved.map(
      (part) =>
        `<testcase${attributes({ classname: "unresolved", name: unresolvedSentence(part) })}><skipped/></testcase>`,
    ),
  ];
  const failures = findings.filter((finding) => reaches(finding, failOn)).length;
  const totals = { name: "wavegate", tests: cases.length, failures, errors: 0 };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes(totals)}>`,
    `  <testsuite${attributes({ ...totals, skipped: unresolved.length })}>`,
    ...cases.map((testCase) => `    ${testCase}`),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
