import { useMemo } from "react";
import type { ReviewUnitView, ReviewView } from "@/lib/features/diff/views";
import { regressions } from "@/lib/features/diff/diff-alternatives";
import { coverageChange, diffSummary } from "@/lib/present/format/diff-summary";
import { tally } from "@/lib/model/severity";
import { compareUnits } from "@/lib/present/layout/compare-units";
import { unitId } from "@/lib/model/ref";
import type { Headline } from "@/lib/model/report";
import { asSentence, unreadCount } from "@/lib/analysis/report/coverage";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { PageSection } from "@/components/controls/page-frame";
import { Segmented } from "@/components/widgets/segmented";
import { useApi } from "@/components/data/queries";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { CoverageSection } from "@/components/coverage/coverage-panel";
import { Answer } from "@/components/workspace/answer";
import { UnitWorkspace } from "@/components/workspace/unit-workspace";
import { FindingChanges, OrderChanges } from "./change-list";
import { UnitChoice } from "./unit-choice";
import { WaveTable } from "./wave-table";

const SIDES = [
  { value: "", label: "Changes" },
  { value: "base", label: "Before" },
  { value: "head", label: "After" },
] as const;

function changedUnits({ resources, gates, findings }: ReviewView): string[] {
  const places = [...resources.moved, ...resources.added, ...resources.removed].flatMap(({ before, after }) => [
    after,
    before,
  ]);
  const found = [...findings.new, ...findings.changed.map(({ after }) => after), ...findings.unseen, ...findings.fixed];
  const ids = [
    ...places.map((place) => place?.unitId),
    ...gates.map(({ place }) => place.unitId),
    ...found.map(({ unit }) => unit && unitId(unit)),
  ];
  return [...new Set(ids)].filter((id) => id !== undefined);
}

function summaryOf(diff: ReviewView): Headline<string> {
  const worse = regressions(diff);
  const detail = `${asSentence(diffSummary(diff))} ${diff.blind ?? coverageChange(diff)}`;
  if (worse[0]) return { tone: worse[0].severity, title: `This change brings ${tally(worse)}.`, detail };
  if (diff.blind) return { tone: "unknown", title: "Too little was read to judge this change.", detail };
  return unreadCount(diff.coverage) > 0 || diff.findings.unseen.length > 0
    ? { tone: "unknown", title: "This change brings no new finding in what could be read.", detail }
    : { tone: "ok", title: "This change brings no new finding.", detail };
}

function UnitComparison({ id, units }: { id: string; units: string[] }) {
  const { base, head, side = "" } = useAddress().parameters;
  const { data, error } = useApi<ReviewUnitView>("review/unit", { base, head, id });
  const merged = useMemo(() => data && compareUnits(data), [data]);
  if (!data) return <Pending what="both revisions of the unit" error={error} />;
  const single = side === "base" || side === "head" ? data[side] : undefined;
  const view = single ?? merged?.view;
  if (!view) return <EmptyState title="Neither revision has this unit" />;
  const sides = SIDES.filter(({ value }) => !value || data[value]);
  const heading = (
    <div className="flex min-w-0 flex-wrap gap-2">
      <UnitChoice units={units} current={id} />
      <Segmented<string>
        label="Revision"
        value={single ? side : ""}
        options={sides}
        onChange={(value) => changeAddress({ side: value })}
      />
    </div>
  );
  const tabled = single ?? data.head;
  return (
    <>
      <div className="panel flex overflow-hidden bg-canvas lg:h-160">
        <UnitWorkspace
          view={view}
          marks={single ? undefined : merged?.marks}
          heading={heading}
          revisions={[`Base: ${base}. Head: ${head ?? "the working folder"}.`]}
          detached
        />
      </div>
      {tabled && (
        <PageSection title={`Waves ${tabled === data.head ? "after" : "before"} the change`}>
          <WaveTable view={tabled} />
        </PageSection>
      )}
    </>
  );
}

export function Comparison() {
  const { base, head, unit } = useAddress().parameters;
  const { data, error } = useApi<ReviewView>("review", { base, head });
  if (!data) return <Pending what="both revisions" error={error} />;
  const units = changedUnits(data);
  const id = unit ?? units[0];
  return (
    <>
      <Answer headline={summaryOf(data)} />
      <FindingChanges findings={data.findings} />
      {id && <UnitComparison id={id} units={units} />}
      <OrderChanges resources={data.resources} gates={data.gates} />
      <CoverageSection coverageReport={data} />
    </>
  );
}
