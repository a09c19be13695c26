"use client";

import { Pending } from "@/components/controls/empty-state";
import { PageFrame, PageSection, PageTitle } from "@/components/controls/page-frame";
import { PageLink } from "@/components/controls/page-link";
import { useEstate } from "@/components/data/live-estate";
import { useUnit } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { NoUnits } from "@/components/coverage/no-units";
import { Comparison } from "./comparison";
import { RevisionPicker } from "./revision-picker";
import { UnitChoice } from "./unit-choice";
import { WaveTable } from "./wave-table";

/** What happens in each wave, starting at the root that has the most of them. */
function WaveReference() {
  const { units } = useEstate();
  const roots = units.filter((unit) => !unit.parent).sort((a, b) => b.waves.length - a.waves.length);
  const id = useAddress().parameters.unit ?? (roots[0] ?? units[0])?.id;
  const { data, error } = useUnit(id);
  if (!id) return <NoUnits />;
  const tools = (
    <>
      <UnitChoice units={units.map((unit) => unit.id).sort()} current={id} />
      <PageLink page="/waves" parameters={{ unit: id }} className="button">
        Show on the graph
      </PageLink>
    </>
  );
  return (
    <PageSection title="What happens in each wave" tools={tools}>
      {data ? <WaveTable view={data} /> : <Pending what={id} error={error} />}
    </PageSection>
  );
}

export function ReviewPage() {
  const { canReview } = useEstate();
  const { base } = useAddress().parameters;
  return (
    <PageFrame>
      <div className="flex flex-wrap items-end justify-between gap-3">
        <PageTitle title="Review">
          {canReview
            ? "What a change does to the order of a sync, judged on a fresh cluster."
            : "The order of each sync. Comparing two revisions takes wavegate serve on a Git working folder, and access to the whole estate."}
        </PageTitle>
        {canReview && <RevisionPicker />}
      </div>
      {canReview && base ? <Comparison /> : <WaveReference />}
    </PageFrame>
  );
}
