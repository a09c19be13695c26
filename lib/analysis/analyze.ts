import type { Estate } from "@/lib/model/estate";
import type { Report } from "@/lib/model/report";
import { reportOf } from "./report/report";
import { Pass } from "./status/pass";
import { buildStructure } from "./structure/structure";
import { StructureBuilder } from "./structure/structure-builder";

export type Analyzer = (estate: Estate) => Report;

/** For a series of estates: keeps each unit, its needs and every status until their own inputs change. */
export function createAnalyzer(): Analyzer {
  const builder = new StructureBuilder();
  let pass: Pass | undefined;
  return (estate) => {
    const { structure, fateOf } = builder.next(estate);
    pass = new Pass(structure, estate, pass, fateOf);
    return reportOf(pass);
  };
}

/** The one analysis: of a repository, a live cluster, a snapshot, the demo or a rehearsal alike. */
export function analyze(estate: Estate): Report {
  return reportOf(new Pass(buildStructure(estate), estate, "only"));
}
