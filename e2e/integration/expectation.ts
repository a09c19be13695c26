import type { Finding, Severity } from "@/lib/model/finding";

export interface ExpectedFinding {
  /** Any of these. */
  rules: string[];
  /** Default: a warning or an error. */
  severity?: Severity;
  /** Each of these is in its words, its objects or its evidence. */
  names: string[];
}

/** A warning or an error about now that is neither expected nor tolerated is a fault. */
export interface Expectation {
  findings?: ExpectedFinding[];
  tolerates?: string[];
  /** Nothing is wrong, yet not everything is ready. */
  underWay?: boolean;
}

export const ALL_WELL: Expectation = {};

export const isAllWell = ({ findings, underWay }: Expectation) => !findings && !underWay;

export function alarmsAmong<Each extends Finding<string>>(findings: readonly Each[]): Each[] {
  return findings.filter(({ when, severity }) => when === "now" && severity !== "note");
}

export function faultsOf({ findings: expected = [], tolerates = [] }: Expectation, found: readonly Finding<string>[]) {
  const alarms = alarmsAmong(found);
  const isFound = ({ rules, severity, names }: ExpectedFinding) =>
    alarms
      .filter((alarm) => rules.includes(alarm.rule) && alarm.severity === (severity ?? alarm.severity))
      .some((alarm) => names.every((name) => JSON.stringify(alarm).includes(name)));
  const allowed = [...tolerates, ...expected.flatMap(({ rules }) => rules)];
  return [
    ...expected
      .filter((each) => !isFound(each))
      .map(
        ({ rules, severity = "finding", names }) => `no ${rules.join(" or ")} ${severity} names ${names.join(", ")}`,
      ),
    ...alarms.filter(({ rule }) => !allowed.includes(rule)).map(({ rule, message }) => `${rule} is wrong: ${message}`),
  ];
}
