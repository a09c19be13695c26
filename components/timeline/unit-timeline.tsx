import type { UnitSummary } from "@/lib/model/report";
import { PageLink } from "@/components/controls/page-link";
import { ReplayChart } from "./replay-chart";
import { SyncSummary } from "./sync-summary";
import { useReplay } from "./use-replay";

/** The chart under a unit's graph. Without a recorded sync, it takes no room. */
export function UnitTimeline({ unit }: { unit: UnitSummary<string> }) {
  const replay = useReplay(unit.id);
  if (!replay?.sync) return null;
  return (
    <section aria-label="Timeline" className="panel shrink-0 px-4 pt-2.5 pb-1.5">
      <div className="flex items-start justify-between gap-x-4 text-xs font-medium max-sm:flex-col">
        <SyncSummary replay={replay} most={1} />
        <p className="shrink-0 font-normal text-muted">
          {replay.seek && <span className="[@media(height<54rem)]:hidden">Drag to replay · </span>}
          <PageLink page="/timeline" parameters={{ unit: unit.id }} className="link">
            All syncs
          </PageLink>
        </p>
      </div>
      {/* On a low screen the chart gives way to the graph. */}
      <div className="[@media(height<54rem)]:hidden">
        <ReplayChart replay={replay} compact />
      </div>
    </section>
  );
}
