import type { Estate } from "@/lib/model/estate";
import type { Report } from "@/lib/model/report";
import type { Steps } from "@/lib/base/steps";
import { reportOf } from "./report/report";
import { reportInSteps } from "./report/report-in-steps";
import { Pass } from "./status/cells";
import { hasSameStructure, withStructureOf } from "./structure/same-structure";
import { buildStructure, structureInSteps } from "./structure/structure";

export type Analyzer = (estate: Estate) => Report;

/** For a series of estates: keeps the structure, and every status, until its own inputs change. */
export function createAnalyzer(first?: Pass): Analyzer {
  let pass = first;
  return (estate) => {
    const structure = pass && hasSameStructure(pass.estate, estate) ? pass.structure : buildStructure(estate);
    pass = new Pass(structure, estate, pass);
    return reportOf(pass);
  };
}

/** An Analyzer with the structure of this estate, that has caught up with the `latest` statuses. */
export function* analyzerInSteps(estate: Estate, latest: () => { estate: Estate; report: Report }): Steps<Analyzer> {
  const structure = yield* structureInSteps(estate);
  let pass: Pass | undefined;
  // The first round takes so long that much changes meanwhile.
  for (let round = 0; round < 2; round++) {
    pass = new Pass(structure, pass ? withStructureOf(estate, latest().estate) : estate, pass);
    yield* reportInSteps(pass, latest().report);
  }
  return createAnalyzer(pass);
}

/** The one analysis: of a repository, a live cluster, a snapshot, the demo or a rehearsal alike. */
export function analyze(estate: Estate): Report {
  return reportOf(new Pass(buildStructure(estate), estate, "only"));
}
