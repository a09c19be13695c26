import { useMemo } from "react";
import type { RehearsalView, RehearsedUnitView } from "@/lib/features/rehearsal/views";
import type { UnitView } from "@/lib/view/views";
import { offsetText } from "@/lib/features/history/words";
import { Pending } from "@/components/controls/empty-state";
import { ClockContext } from "@/components/data/clock";
import { useApi } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { Answer } from "@/components/workspace/answer";
import { UnitWorkspace } from "@/components/workspace/unit-workspace";
import { Player } from "./player";
import { seek, STAGE_ID, useQuestion } from "./question";

const withLabel = <Told extends { title: string }>(told: Told): Told => ({
  ...told,
  title: `Simulation: ${told.title}`,
});

/** An exported picture and a copied story leave the page, and must still say what they are. */
function labelled({ unit, stories, ...rest }: UnitView): UnitView {
  return { ...rest, unit: { ...unit, headline: withLabel(unit.headline) }, stories: stories.map(withLabel) };
}

/** One unit at one simulated moment, on the same graph as a live one. */
export function Stage({ rehearsal, id }: { rehearsal: RehearsalView; id: string }) {
  const { elapsed } = useAddress().parameters;
  const query = useApi<RehearsedUnitView>("rehearsal/unit", { ...useQuestion(), id, elapsed }, { keep: true });
  const { data: moment, error, isPlaceholderData } = query;
  const stoppedAt = moment && moment.origin + moment.at;
  const clock = useMemo(() => ({ skew: 0, stoppedAt }), [stoppedAt]);
  const view = useMemo(() => moment && labelled(moment.view), [moment]);
  if (!moment || !view) return <Pending what={id} error={error} />;

  const { unit } = moment.view;
  const parent = rehearsal.units.find((other) => other.id === unit.parent);
  const heading = (
    <div id={STAGE_ID} className="flex min-w-0 flex-wrap items-center gap-x-2">
      {parent && (
        <button
          type="button"
          onClick={() => seek(moment.at, parent.id)}
          className="truncate py-0.5 text-muted hover:underline"
        >
          {parent.ref.name} /
        </button>
      )}
      <h2 className="truncate text-lg font-semibold tracking-tight">{unit.ref.name}</h2>
      <span
        data-tone="unknown"
        className="rounded-full border border-tint bg-wash px-2 py-0.5 text-xs font-medium text-tone tabular-nums"
      >
        Simulation at {offsetText(moment.at)}
      </span>
    </div>
  );
  return (
    <ClockContext value={clock}>
      <UnitWorkspace
        view={view}
        heading={heading}
        answer={<Answer headline={unit.headline} />}
        below={<Player moment={moment} end={rehearsal.duration} isLoading={isPlaceholderData} />}
        detached
      />
    </ClockContext>
  );
}
