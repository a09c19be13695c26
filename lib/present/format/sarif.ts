import type { Source } from "@/lib/model/ref";
import type { CheckResult, ReportedFinding } from "@/lib/view/check-result";
import { coverageJson, coverageSentences, unresolvedSentence } from "@/lib/view/coverage";
import { printable } from "@/lib/base/escape";
import { findingPlainText } from "./finding-facts";
import { fullName } from "@/lib/model/names";
import { RULE_NAMES, traitsOf } from "@/lib/model/rule-traits";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/** SARIF 2.1.0. */
export function checkSarif({ findings, unresolved, alternatives, coverageReport }: CheckResult, version: string) {
  const rules = RULE_NAMES.map((id) => ({ id, shortDescription: { text: traitsOf({ rule: id }).title } }));
  const notification = (level: string) => (text: string) => ({ level, message: messageOf(text) });
  const toolExecutionNotifications = [
    ...(coverageReport.blind ? [coverageReport.blind] : []).map(notification("error")),
    ...[...coverageSentences(coverageReport), ...unresolved.map(unresolvedSentence)].map(notification("note")),
  ];
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Wavegate", version, rules } },
        invocations: [{ executionSuccessful: !coverageReport.blind, toolExecutionNotifications }],
        results: findings.map((finding) => resultOf(finding, alternatives.length)),
        properties: coverageJson(coverageReport),
      },
    ],
  };
}

/** In a SARIF message, brackets make a link. */
function messageOf(text: string) {
  return { text: printable(text).replace(/[[\]\\]/g, "\\$&") };
}

function physicalLocationOf(source: Source | undefined) {
  if (!source || source.repository) return undefined;
  const uri = source.file.split("/").map(encodeURIComponent).join("/");
  return { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine: source.line ?? 1 } };
}

function resultOf(finding: ReportedFinding, rootCount: number) {
  const causeLocation = physicalLocationOf(finding.causeSource);
  const logicalLocations = [...new Set(finding.subjects.map(fullName))].map((name) => ({ name, kind: "resource" }));
  return {
    ruleId: finding.rule,
    ruleIndex: RULE_NAMES.indexOf(finding.rule),
    level: finding.severity,
    message: messageOf(findingPlainText(finding, rootCount)),
    locations: [{ physicalLocation: physicalLocationOf(finding.source) ?? causeLocation, logicalLocations }],
    relatedLocations: causeLocation && [{ id: 1, physicalLocation: causeLocation, message: { text: "The cause" } }],
    partialFingerprints: { "wavegate/v1": finding.id },
    properties: { story: finding.story, when: finding.when, reason: finding.reason, roots: finding.roots },
  };
}
