import { upperFirst } from "@/lib/base/upper-first";
import { newOnRebuild } from "@/lib/features/diff/merge";
import type { ReviewView } from "@/lib/features/diff/views";
import { coverageChange, diffSummary } from "@/lib/present/format/diff-summary";
import { isAlarm } from "@/lib/present/layout/change-marks";
import { markOf } from "@/lib/view/marks";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { PageSection } from "@/components/controls/page-frame";
import { PageLink } from "@/components/controls/page-link";
import { CoverageSection } from "@/components/coverage/coverage-panel";
import { StateMark } from "@/components/marks/state-mark";
import { Icon } from "@/components/widgets/icon";
import { Answer } from "@/components/workspace/answer";
import { FindingChanges, MergeFindings, OrderChanges } from "./change-list";
import { PlanBoard } from "./plan-board";
import { UnitComparison } from "./unit-comparison";
import { useReview } from "./use-review";
import { commitsText, verdictOf } from "./verdict";

const OUTDATED = markOf("busy", "The repository has changed. This verdict is being renewed…");

function Plan({ review }: { review: ReviewView }) {
  const { merge, commits } = review;
  if (merge.units.length === 0 && !merge.findings.some(isAlarm)) return null;
  const rehearse = !commits.head && (
    <PageLink page="/rehearsal" parameters={{ from: commits.base }} className="button">
      <Icon name="play" className="text-muted" /> Rehearse it
    </PageLink>
  );
  return (
    <PageSection title="What the merge does, wave by wave" tools={rehearse}>
      <PlanBoard review={review} />
    </PageSection>
  );
}

export function Comparison() {
  const { data, error, isPlaceholderData } = useReview<ReviewView>("review", { allRoots: "true" });
  if (error) return <Pending what="both revisions" error={error} />;
  if (!data) return <EmptyState tone="busy" title="Judging the merge…" />;
  return (
    <div data-stale={isPlaceholderData} className="flex flex-col gap-5">
      <div className="flex flex-col gap-2">
        <p role="status" className="-mt-3 text-xs text-muted">
          {isPlaceholderData ? <StateMark mark={OUTDATED} /> : commitsText(data)}
        </p>
        <Answer headline={verdictOf(data)} />
        <MergeFindings findings={data.merge.findings} />
      </div>
      <Plan review={data} />
      <UnitComparison review={data} />
      <section aria-label="On a rebuild" className="flex flex-col gap-5 border-t border-line pt-5">
        <div>
          <h2 className="text-lg font-semibold tracking-tight">On a rebuild from nothing</h2>
          <p className="text-muted">
            {upperFirst(diffSummary(data))}. {coverageChange(data)}
          </p>
        </div>
        <FindingChanges findings={{ ...data.findings, new: newOnRebuild(data) }} />
        <OrderChanges review={data} />
        <CoverageSection coverageReport={data} />
      </section>
    </div>
  );
}
