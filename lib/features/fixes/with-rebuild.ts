import { analyze } from "@/lib/analysis/analyze";
import type { Estate } from "@/lib/model/estate";
import type { Report } from "@/lib/model/report";

/** A Report on a change with the findings about a rebuild too, since a patch for the one must not break the other. */
export function withRebuild(report: Report, estate: Estate): Report {
  const rebuild = analyze({ ...estate, clusters: new Map() });
  return {
    ...report,
    findings: [...report.findings, ...rebuild.findings],
    problems: (id) => [report, rebuild].flatMap((each) => each.problems(id)),
    settings: (id) => [report, rebuild].flatMap((each) => each.settings?.(id) ?? []),
  };
}
