import type { Estate } from "./model/estate";
import type { Report } from "./model/report";
import type { Steps } from "./model/steps";
import { reportInSteps, reportOf } from "./report/report";
import { Pass } from "./status/cells";
import { hasSameStructure } from "./structure/same-structure";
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

/** An Analyzer that has already done the work for this estate. */
export function* analyzerInSteps(estate: Estate): Steps<Analyzer> {
  const pass = new Pass(yield* structureInSteps(estate), estate);
  yield* reportInSteps(pass);
  return createAnalyzer(pass);
}

/** The one analysis: of a repository, a live cluster, a snapshot, the demo or a rehearsal alike. */
export function analyze(estate: Estate): Report {
  return reportOf(new Pass(buildStructure(estate), estate, "only"));
}
