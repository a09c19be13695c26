import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import type { FindingsView, StoriedFinding } from "./views";

const INERT_CHECKS = new Set(ALL_CONTROLLERS.flatMap(({ inertCheckReasons = [] }) => inertCheckReasons));

const isAboutCheck = ({ rule, reason = "" }: StoriedFinding) =>
  rule === "invalid-health-check" || (rule === "inert-setting" && INERT_CHECKS.has(reason));

/** The findings about checks that are written and not in force. Ignoring one does not make its check load. */
export function faultyChecks({ findings, ignored }: FindingsView): StoriedFinding[] {
  return [...findings, ...ignored.map(({ finding }) => finding)].filter(isAboutCheck);
}
