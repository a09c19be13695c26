import { unitId, type Source } from "@/lib/model/ref";
import type { CheckResult, ReportedFinding } from "@/lib/view/check-result";
import { coverageJson, coverageSentences, unresolvedSentence } from "@/lib/view/coverage";
import { printable } from "@/lib/base/escape";
import { findingPlainText } from "./finding-facts";
import { fullName } from "@/lib/model/names";
import { RULE_NAMES, traitsOf } from "@/lib/model/rule-traits";

type Units = ReadonlyMap<string, { source?: Source; parent?: string }>;

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/** GitHub refuses a whole upload that has more. */
const MOST_RESULTS = 25_000;

/** SARIF 2.1.0. */
export function checkSarif({ findings, unresolved, alternatives, coverageReport }: CheckResult, version: string) {
  const rules = RULE_NAMES.map((id) => {
    const description = { text: traitsOf({ rule: id }).title };
    return { id, shortDescription: description, fullDescription: description, help: description };
  });
  const units = new Map(alternatives.flatMap((each) => each.units()).map((unit) => [unit.id, unit]));
  const leftOut = findings.length - MOST_RESULTS;
  const notification = (level: string) => (text: string) => ({ level, message: messageOf(text) });
  const toolExecutionNotifications = [
    ...(coverageReport.blind ? [coverageReport.blind] : []).map(notification("error")),
    ...(leftOut > 0 ? [`The ${leftOut} mildest findings are left out.`] : []).map(notification("warning")),
    ...[...coverageSentences(coverageReport), ...unresolved.map(unresolvedSentence)].map(notification("note")),
  ];
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Wavegate", version, rules } },
        invocations: [{ executionSuccessful: !coverageReport.blind, toolExecutionNotifications }],
        results: findings.slice(0, MOST_RESULTS).map((finding) => resultOf(finding, units, alternatives.length)),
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
  if (!source?.file || source.repository || /^(\/|\.\.(\/|$))/.test(source.file)) return undefined;
  const uri = source.file.split("/").map(encodeURIComponent).join("/");
  return { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine: source.line || 1 } };
}

/** The nearest unit, from the finding's own upwards, that this repository defines. */
function unitLocationOf({ unit, causeUnit }: ReportedFinding, units: Units) {
  const ids = new Set([unit, causeUnit].flatMap((ref) => (ref ? unitId(ref) : [])));
  for (const id of ids) {
    const { source, parent } = units.get(id) ?? {};
    if (physicalLocationOf(source)) return physicalLocationOf(source);
    if (parent) ids.add(parent);
  }
  return undefined;
}

/** GitHub refuses a whole upload for one result with no file, but the file need not exist. */
function standInLocationOf({ subjects: [subject], rule }: ReportedFinding) {
  return physicalLocationOf({ file: `outside-the-repository/${subject ? unitId(subject) : rule}` });
}

function resultOf(finding: ReportedFinding, units: Units, rootCount: number) {
  const causeLocation = physicalLocationOf(finding.causeSource);
  const logicalLocations = [...new Set(finding.subjects.map(fullName))].map((name) => ({ name, kind: "resource" }));
  const inRepository = physicalLocationOf(finding.source) ?? causeLocation ?? unitLocationOf(finding, units);
  return {
    ruleId: finding.rule,
    ruleIndex: RULE_NAMES.indexOf(finding.rule),
    level: finding.severity,
    message: messageOf(findingPlainText(finding, rootCount)),
    locations: [{ physicalLocation: inRepository ?? standInLocationOf(finding), logicalLocations }],
    relatedLocations: causeLocation && [{ id: 1, physicalLocation: causeLocation, message: { text: "The cause" } }],
    // GitHub tells alerts apart by the hash of a line, which it cannot make without the file.
    partialFingerprints: { "wavegate/v1": finding.id, primaryLocationLineHash: inRepository ? undefined : finding.id },
    properties: { story: finding.story, when: finding.when, reason: finding.reason, roots: finding.roots },
  };
}
