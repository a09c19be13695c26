"use client";

import { useEffect } from "react";
import type { SyncsView } from "@/lib/features/history/views";
import { timeText } from "@/lib/model/names";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { useEstate } from "@/components/data/live-estate";
import { useUnit } from "@/components/data/queries";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { NoUnits } from "@/components/coverage/no-units";
import { Answer } from "@/components/workspace/answer";
import { UnitTrail } from "@/components/workspace/unit-trail";
import { UnitWorkspace } from "@/components/workspace/unit-workspace";
import { LeakingGates, RecentSyncs, SlowestWaves } from "./history-lists";
import { SyncPanel } from "./sync-panel";
import { useHistory, useReplay } from "./use-replay";

function NoHistory() {
  const { live, loading, notices } = useEstate();
  if (loading.length > 0) return <Pending what="the history" />;
  return (
    <EmptyState title="Nothing is recorded">
      {live && notices.length > 0 && <p>A notice above may say why.</p>}
      <p>
        The timeline replays syncs that Wavegate has watched. It records the first root while{" "}
        <code>wavegate serve</code> watches a live cluster, unless it is started with <code>--no-history</code>.
      </p>
    </EmptyState>
  );
}

function UnitHistory({ id, recent }: { id: string; recent: SyncsView }) {
  const estate = useEstate();
  const { at } = useAddress().parameters;
  const { data: view, error } = useUnit(id);
  const replay = useReplay(id);
  const unit = estate.units.find((each) => each.id === id);
  return (
    <div className="flex min-h-0 flex-1 max-xl:flex-col max-xl:overflow-y-auto">
      <div className="flex min-w-0 flex-1 flex-col xl:overflow-y-auto">
        <div className="flex flex-col gap-3 border-b border-line p-3 lg:px-4">
          {unit ? <UnitTrail unit={unit} alwaysPicks /> : <h1 className="text-base font-semibold">{id}</h1>}
          {replay && <SyncPanel replay={replay} />}
        </div>
        <div className="flex lg:min-h-120 lg:flex-1 lg:basis-0">
          {view && !error ? (
            <UnitWorkspace
              view={view}
              heading={
                <h2 className="font-semibold">{at ? `As it was at ${timeText(estate.now)}` : "As it is now"}</h2>
              }
              answer={<Answer headline={view.unit.headline} />}
            />
          ) : (
            <Pending what={id} error={error} />
          )}
        </div>
      </div>
      <aside
        aria-label="History"
        className="grid shrink-0 grid-cols-1 content-start gap-5 border-line bg-surface px-1.5 py-4 max-xl:border-t md:max-xl:grid-cols-3 xl:order-first xl:w-64 xl:overflow-y-auto xl:border-r"
      >
        <LeakingGates />
        <SlowestWaves unit={id} />
        <RecentSyncs syncs={recent.syncs} now={recent.now} current={replay?.sync} />
      </aside>
    </div>
  );
}

export function TimelinePage() {
  const { units } = useEstate();
  const chosen = useAddress().parameters.unit;
  const { data: recent, error } = useHistory<SyncsView>("syncs");
  const leaked = recent?.syncs.find(({ overlaps }) => overlaps.length > 0);
  const id = chosen ?? (leaked ?? recent?.syncs[0])?.unit ?? units[0]?.id;

  // Pinned once it is shown, so that a newer sync does not take the page away.
  const isRecorded = recent?.earliest !== undefined;
  useEffect(() => {
    if (!chosen && id && isRecorded) changeAddress({ unit: id }, "replace");
  }, [chosen, id, isRecorded]);

  if (!recent) return <Pending what="the history" error={error} />;
  if (!isRecorded) return <NoHistory />;
  return id ? <UnitHistory id={id} recent={recent} /> : <NoUnits />;
}
