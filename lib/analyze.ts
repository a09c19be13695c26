import type { Estate } from "./model/estate";
import type { Report } from "./model/report";
import { reportOf } from "./report/report";
import { Pass } from "./status/cells";
import { buildStructure, hasSameStructure } from "./structure/structure";

/** For a series of estates: keeps the structure, and every status, until its own inputs change. */
export function createAnalyzer(): (estate: Estate) => Report {
  let pass: Pass | undefined;
  return (estate) => {
    const structure = pass && hasSameStructure(pass.estate, estate) ? pass.structure : buildStructure(estate);
    pass = new Pass(structure, estate, pass);
    return reportOf(pass);
  };
}

/** The one analysis: of a repository, a live cluster, a snapshot, the demo or a rehearsal alike. */
export function analyze(estate: Estate): Report {
  return reportOf(new Pass(buildStructure(estate), estate, "only"));
}
