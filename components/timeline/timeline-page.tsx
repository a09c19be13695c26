"use client";

import { useEffect, useState } from "react";
import type { SyncsView } from "@/lib/features/history/views";
import { timeText } from "@/lib/model/names";
import { unitName } from "@/lib/view/words";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { useEstate } from "@/components/data/live-estate";
import { useUnit } from "@/components/data/queries";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { PendingUnit } from "@/components/coverage/no-such-unit";
import { NoUnits } from "@/components/coverage/no-units";
import { Icon } from "@/components/widgets/icon";
import { UnitTrail } from "@/components/workspace/unit-trail";
import { UnitWorkspace } from "@/components/workspace/unit-workspace";
import { LeakingGates, RecentSyncs, SlowestWaves } from "./history-lists";
import { SyncPanel, SyncPickers } from "./sync-panel";
import { useHistory, useReplay, type Replaying } from "./use-replay";

function NoHistory() {
  const { live, loading, notices } = useEstate();
  if (loading.length > 0) return <Pending what="the history" />;
  return (
    <EmptyState title="Nothing is recorded">
      {live && notices.length > 0 && <p>A notice above may say why.</p>}
      <p>
        The timeline replays syncs that Wavegate has watched. It records the first root while{" "}
        <code>wavegate serve</code> watches a live cluster, unless it is started with{" "}
        <code className="whitespace-nowrap">--no-history</code>.
      </p>
    </EmptyState>
  );
}

function Moment({ id, replay }: { id: string; replay: Replaying | undefined }) {
  const { now, units } = useEstate();
  const { at } = useAddress().parameters;
  const { data: view, error } = useUnit(id);
  if (!at && replay?.sync && !units.some((unit) => unit.id === id))
    return (
      <EmptyState title="This unit no longer exists">
        <p>Its record is kept. Drag the chart to see it as it was.</p>
      </EmptyState>
    );
  if (!view || error) return <PendingUnit id={id} error={error} />;
  const heading = (
    <div className="min-w-0 text-sm">
      <h2 className="inline font-semibold">{at ? `As it was at ${timeText(now)}` : "As it is now"}</h2>
      <p className="text-muted max-sm:text-xs">{view.unit.headline.title}</p>
    </div>
  );
  return <UnitWorkspace view={view} heading={heading} />;
}

function UnitHistory({ id, recent }: { id: string; recent: SyncsView }) {
  const unit = useEstate().units.find((each) => each.id === id);
  const replay = useReplay(id);
  // On a laptop the lists give way to the graph until they are asked for.
  const [showsLists, setShowsLists] = useState(false);
  return (
    <div className="flex min-h-0 flex-1 max-lg:flex-col">
      <div className="flex min-w-0 flex-1 flex-col lg:overflow-y-auto">
        <div className="flex flex-wrap items-center gap-1.5 px-3 pt-2.5 lg:px-4">
          <button
            type="button"
            aria-expanded={showsLists}
            onClick={() => setShowsLists(!showsLists)}
            className="button mr-2 max-lg:hidden 2xl:hidden"
          >
            <Icon name="next" className={showsLists ? "rotate-180" : ""} />
            All syncs and leaks
          </button>
          <div className="mr-auto min-w-0">
            {unit ? <UnitTrail unit={unit} alwaysPicks /> : <h1 className="text-base font-semibold">{unitName(id)}</h1>}
          </div>
          {replay && <SyncPickers replay={replay} />}
        </div>
        <div className="top-0 z-20 border-b border-line bg-canvas px-3 py-2.5 lg:px-4 [@media(min-height:40rem)]:sticky">
          {replay && <SyncPanel replay={replay} />}
        </div>
        <div className="flex [--least-graph:16rem] lg:min-h-88 lg:flex-1 lg:basis-0">
          <Moment id={id} replay={replay} />
        </div>
      </div>
      <aside
        aria-label="History"
        className={`grid shrink-0 grid-cols-1 content-start gap-5 border-line bg-surface px-1.5 py-4 max-lg:border-t md:max-lg:grid-cols-3 lg:order-first lg:w-64 lg:overflow-y-auto lg:border-r ${showsLists ? "" : "lg:max-2xl:hidden"}`}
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
