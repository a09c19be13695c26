import { useMemo } from "react";
import type { EstateView } from "@/lib/view/views";
import { coverageText, cureText, reasonLines, type CoverageReport, coverageReportOf } from "@/lib/view/coverage";
import { PageSection } from "@/components/controls/page-frame";
import { Paged } from "@/components/controls/paged";
import { Prose } from "@/components/marks/prose";

/** What was not read, by cure, and what was assumed. Nothing if there is neither. */
export function CoverageSection({
  coverageReport: { coverage, notRead, assumptions },
}: {
  coverageReport: CoverageReport;
}) {
  if (notRead.length + assumptions.length === 0) return null;
  return (
    <PageSection title="Coverage" remark={coverageText(coverage)}>
      <div className="panel divide-y divide-line overflow-hidden wrap-anywhere">
        <Paged items={notRead} size={4}>
          {(shown) =>
            shown.map((cure) => (
              <details key={cure.cure} className="px-4 py-2.5">
                <summary className="cursor-pointer">
                  <span className="font-medium">Not read,</span> <Prose>{cureText(cure)}</Prose>
                </summary>
                <Paged items={reasonLines(cure, 5)} size={8}>
                  {(lines) => (
                    <ul className="mt-2 flex flex-col gap-1.5 pl-4 text-muted">
                      {lines.map((line) => (
                        <li key={line}>
                          <Prose>{line}</Prose>
                        </li>
                      ))}
                    </ul>
                  )}
                </Paged>
              </details>
            ))
          }
        </Paged>
        <Paged items={assumptions} size={3}>
          {(shown) =>
            shown.map((sentence) => (
              <p key={sentence} className="px-4 py-2.5">
                <span className="font-medium">Assumed:</span> <Prose>{sentence}</Prose>
              </p>
            ))
          }
        </Paged>
      </div>
    </PageSection>
  );
}

export function CoveragePanel({ estate }: { estate: EstateView }) {
  return <CoverageSection coverageReport={useMemo(() => coverageReportOf([estate]), [estate])} />;
}
