import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import { traitsOf } from "@/lib/model/rule-traits";
import type { FindingsView, StoriedFinding } from "./views";

const INERT_CHECKS = new Set(ALL_CONTROLLERS.flatMap(({ inertCheckReasons = [] }) => inertCheckReasons));

function isAboutCheck(finding: StoriedFinding): boolean {
  const { faultsChecks } = traitsOf(finding);
  return faultsChecks === "always" || (faultsChecks === "by-reason" && INERT_CHECKS.has(finding.reason ?? ""));
}

/** The findings about checks that are written and not in force. Ignoring one does not make its check load. */
export function faultyChecks({ findings, ignored }: FindingsView): StoriedFinding[] {
  return [...findings, ...ignored.map(({ finding }) => finding)].filter(isAboutCheck);
}
