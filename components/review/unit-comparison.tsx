import { useMemo } from "react";
import type { ReviewUnitView, ReviewView } from "@/lib/features/diff/views";
import { unitId } from "@/lib/model/ref";
import { alarmLookup } from "@/lib/present/layout/change-marks";
import { compareUnits } from "@/lib/present/layout/compare-units";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { PageSection } from "@/components/controls/page-frame";
import { NO_SELECTION } from "@/components/data/selection";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { Segmented } from "@/components/widgets/segmented";
import { UnitWorkspace } from "@/components/workspace/unit-workspace";
import { GRAPH_ANCHOR, UnitChoice } from "./unit-choice";
import { useReview } from "./use-review";
import { commitsText } from "./verdict";
import { WaveTable } from "./wave-table";

const SIDES = [
  { value: "", label: "The merge" },
  { value: "base", label: "Before" },
  { value: "head", label: "After" },
] as const;

/** The units that differ, the most telling first, each with the roots under which it does. */
function changedUnits({ merge, resources, gates, findings }: ReviewView) {
  const alarmOf = alarmLookup(merge.findings);
  const steps = (unit: (typeof merge.units)[number]) => unit.waves.flatMap((wave) => wave.resources);
  const planned = merge.units
    .map((unit) => ({ ...unit, id: unitId(unit.ref) }))
    .sort(
      (a, b) => Number(steps(b).some(alarmOf)) - Number(steps(a).some(alarmOf)) || steps(b).length - steps(a).length,
    );
  const found = [...findings.new, ...findings.changed.map(({ after }) => after), ...findings.unseen, ...findings.fixed];
  const changes: { id?: string; roots?: string[] }[] = [
    ...planned.filter(({ waves }) => waves.length > 0),
    ...merge.findings.map((finding) => ({ ...finding, id: finding.unit && unitId(finding.unit) })),
    ...resources.moved.map((move) => ({ ...move, id: move.after?.unitId })),
    ...gates.map((gate) => ({ ...gate, id: gate.place.unitId })),
    ...planned,
    ...found.map((finding) => ({ ...finding, id: finding.unit && unitId(finding.unit) })),
  ];
  return changes.flatMap(({ id, roots }) => (id ? { id, roots } : []));
}

interface UnitGraphProps {
  review: ReviewView;
  id: string;
  root?: string;
  units: string[];
}

function UnitGraph({ review, id, root, units }: UnitGraphProps) {
  const { merge } = review;
  const { side = "" } = useAddress().parameters;
  const { data, error } = useReview<ReviewUnitView>("review/unit", { id, root });
  const merged = useMemo(() => {
    const units = merge.units.filter(({ roots }) => !root || !roots || roots.includes(root));
    const plan = units.find(({ ref }) => unitId(ref) === id);
    return data && compareUnits(data, { plan, units, findings: merge.findings });
  }, [data, merge, id, root]);
  const choice = <UnitChoice units={units} current={id} />;
  const single = side === "base" || side === "head" ? data?.[side] : undefined;
  const view = single ?? merged?.view;
  if (!data || !view)
    return (
      <div className="panel flex flex-col items-start p-3 lg:h-128">
        {choice}
        {data ? <EmptyState title="Neither revision has this unit" /> : <Pending what="the unit" error={error} />}
      </div>
    );
  const heading = (
    <div className="flex min-w-0 flex-wrap gap-2">
      {choice}
      <Segmented<string>
        label="Revision"
        value={single ? side : ""}
        options={SIDES.filter(({ value }) => !value || data[value])}
        onChange={(value) => changeAddress({ side: value, ...NO_SELECTION })}
      />
    </div>
  );
  return (
    <>
      <div className="panel flex overflow-hidden bg-canvas lg:h-128">
        <UnitWorkspace
          view={view}
          marks={single ? undefined : merged?.marks}
          heading={heading}
          revisions={[commitsText(review)]}
          detached
        />
      </div>
      {single && <WaveTable view={single} />}
    </>
  );
}

/** One unit's part in the merge, among all that it holds. */
export function UnitComparison({ review }: { review: ReviewView }) {
  const { unit, under, root } = useAddress().parameters;
  const changed = useMemo(() => changedUnits(review), [review]);
  const id = unit ?? changed[0]?.id;
  if (!id) return null;
  const roots = changed.filter((one) => one.id === id).flatMap((one) => one.roots ?? []);
  const shownRoot = under ?? (root && roots.includes(root) ? root : (roots[0] ?? root));
  return (
    <div id={GRAPH_ANCHOR} tabIndex={-1} className="scroll-mt-3 outline-none">
      <PageSection title="On the graph" remark={shownRoot && `Root ${shownRoot}`}>
        <UnitGraph review={review} id={id} root={shownRoot} units={changed.map((one) => one.id)} />
      </PageSection>
    </div>
  );
}
