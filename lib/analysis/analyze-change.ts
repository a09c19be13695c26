import { once } from "@/lib/base/collections";
import type { ChangePlan } from "@/lib/model/change-plan";
import type { Estate } from "@/lib/model/estate";
import type { Report } from "@/lib/model/report";
import { analyze } from "./analyze";
import type { Change } from "./change/change";
import { changeStructure } from "./change/change-needs";
import { planOf } from "./change/change-plan";
import { findChange } from "./change/find-change";
import { convergedStructureOf } from "./change/sides";
import { changeDiagnostics } from "./report/change-diagnostics";
import { allDiagnostics } from "./report/diagnostics";
import { headOf } from "./report/head";
import { reportOf } from "./report/report";
import { Pass } from "./status/pass";
import type { Structure } from "./structure/structure";

/** A Report whose findings are all about one change or teardown. */
export type ChangeReport = Report & { change: ChangePlan };

function reportOn(change: Change, structure: Structure, estate: Estate): ChangeReport {
  // What is wrong now is another question, so the pass sees no cluster.
  const pass = new Pass(structure, { ...estate, clusters: new Map() }, "only");
  pass.assume(allDiagnostics, undefined, changeDiagnostics(change, pass));
  return {
    ...reportOf(pass),
    ...headOf(new Pass(structure, estate, "only")),
    change: planOf(change),
    resources: once(() => (estate.clusters.size > 0 ? analyze(estate).resources() : [])),
  };
}

/** A change with all that its Report was made from, for what plays it. Without `to`, the roots are deleted. */
export function judgeChange(from: Estate, to: Estate | undefined) {
  const change = findChange(from, to);
  const structure = to ? changeStructure(change) : convergedStructureOf(change.before);
  return { change, structure, report: reportOn(change, structure, to ?? from) };
}

/** Judges the move from a cluster that has converged at `from` to `to`. The Report's units are those of `to`. */
export const analyzeChange = (from: Estate, to: Estate): ChangeReport => judgeChange(from, to).report;

/** Judges deleting the roots from a cluster that has converged at `estate`. */
export const analyzeTeardown = (estate: Estate): ChangeReport => judgeChange(estate, undefined).report;
