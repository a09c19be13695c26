"use client";

import { useMemo } from "react";
import type { WallboardView } from "@/lib/features/wallboard/views";
import { timeText } from "@/lib/model/names";
import { markOf, type Mark } from "@/lib/view/marks";
import { STALE_HEADLINE } from "@/lib/features/wallboard/wallboard";
import { ClockContext, useNow } from "@/components/data/clock";
import { StateMark } from "@/components/marks/state-mark";
import { TilePages } from "./tile-pages";
import { useBoard } from "./use-board";
import { useTelevision } from "./use-television";
import { StaleBand, HeadlineBand, HeadlineScreen } from "./headline";

const SOURCE_MARKS: Record<WallboardView["source"]["state"], Mark> = {
  live: markOf("ok", "live", "dot"),
  reading: markOf("busy", "reading"),
  stale: markOf("idle", "last seen state", "cross"),
  snapshot: markOf("unknown", "snapshot", "ring"),
  git: markOf("idle", "Git only"),
};

/** The seconds show that the screen itself has not frozen. */
function Clock() {
  return new Date(useNow()).toLocaleTimeString("en-GB");
}

function Masthead({ title, source, now }: Pick<WallboardView, "title" | "source" | "now">) {
  return (
    <div className="flex items-center gap-[0.6rem] text-[0.9rem] leading-[1.3rem] text-muted">
      <img src="/icon.svg" alt="Wavegate" className="size-[1.3rem]" />
      <p className="mr-auto truncate font-medium">{title}</p>
      <StateMark mark={SOURCE_MARKS[source.state]} className="shrink-0 font-semibold" />
      <p className="whitespace-nowrap tabular-nums">{source.state === "snapshot" ? timeText(now) : <Clock />}</p>
    </div>
  );
}

export function WallboardPage() {
  useTelevision();
  const { view, skew, lost } = useBoard();
  const stoppedAt = view?.source.state === "snapshot" && !lost ? view.now : undefined;
  const clock = useMemo(() => ({ skew, stoppedAt }), [skew, stoppedAt]);
  const source = lost ? ({ state: "stale", warning: lost, since: view?.now } as const) : view?.source;
  const headline = lost ? STALE_HEADLINE : (view?.verdict ?? { tone: "unknown", title: "Connecting" });
  const isStale = source?.state === "stale";

  return (
    <ClockContext value={clock}>
      <main data-wallboard className="flex h-dvh cursor-none flex-col overflow-hidden leading-snug select-none">
        {source?.warning && <StaleBand source={source} />}
        <div data-stale={isStale} className="flex min-h-0 flex-1 flex-col gap-[0.9rem] px-[1.6rem] py-[1rem]">
          {view && source && <Masthead title={view.title} source={source} now={view.now} />}
          {view && view.tiles.length > 0 ? (
            <>
              <HeadlineBand headline={headline} />
              <TilePages tiles={view.tiles} counts={view.counts} />
            </>
          ) : (
            <HeadlineScreen headline={headline} counts={isStale ? undefined : view?.counts} />
          )}
        </div>
      </main>
    </ClockContext>
  );
}
