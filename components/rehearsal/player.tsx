import { useEffect, useMemo, useState } from "react";
import type { RehearsedUnitView } from "@/lib/features/rehearsal/views";
import { chartOf } from "@/lib/features/history/chart";
import { Icon } from "@/components/widgets/icon";
import { ChartLegend } from "@/components/timeline/chart-legend";
import { SyncChart } from "@/components/timeline/sync-chart";
import { useDraggedParameter } from "@/components/timeline/use-dragged-parameter";
import { elapsedText, seek } from "./question";

/** Long enough to read a headline. */
const BEAT_MS = 900;

interface PlayerProps {
  moment: RehearsedUnitView;
  end: number;
  isLoading: boolean;
}

/** Goes from one change to the next, however much simulated time lies between them. */
export function Player({ moment: { sync, origin, moments }, end, isLoading }: PlayerProps) {
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const [elapsed, dragTo] = useDraggedParameter("elapsed");
  // Where the user has asked to be. The moment follows once it has loaded.
  const cursor = Math.min(Number(elapsed ?? Infinity), end);
  const chart = useMemo(() => chartOf(sync, { now: origin + end }), [sync, origin, end]);
  const next = moments.find((at) => at > cursor);
  const previous = moments.findLast((at) => at < cursor);
  const isPlaying = wantsToPlay && (next !== undefined || isLoading);

  useEffect(() => {
    if (!isPlaying || isLoading) return;
    const timer = setTimeout(() => {
      seek(next);
      if (next === end) setWantsToPlay(false);
    }, BEAT_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, isLoading, next, end]);

  function togglePlay() {
    if (!isPlaying && next === undefined) seek(0);
    setWantsToPlay(!isPlaying);
  }

  function stopAt(at: number | undefined) {
    setWantsToPlay(false);
    seek(at);
  }

  return (
    <section aria-label="Simulated timeline" className="panel flex shrink-0 flex-col gap-1.5 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-x-1.5 gap-y-2">
        <button type="button" onClick={togglePlay} className="button w-19">
          {!isPlaying && <Icon name="play" />} {isPlaying ? "Pause" : "Play"}
        </button>
        <button
          type="button"
          aria-label="Previous change"
          onClick={() => stopAt(previous ?? 0)}
          className="button w-8 px-0"
        >
          <Icon name="next" className="rotate-180" />
        </button>
        <button type="button" aria-label="Next change" onClick={() => stopAt(next)} className="button mr-auto w-8 px-0">
          <Icon name="next" />
        </button>
        <ChartLegend chart={chart} />
      </div>
      <SyncChart
        chart={chart}
        label="Simulated sync"
        at={origin + cursor}
        onSeek={(at) => {
          setWantsToPlay(false);
          dragTo(elapsedText(Math.min(at - origin, end)));
        }}
      />
      {chart.overlaps.slice(0, 2).map(({ id, sentence }) => (
        <p key={id} className="text-xs text-muted">
          {sentence}
        </p>
      ))}
    </section>
  );
}
