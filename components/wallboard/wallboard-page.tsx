"use client";

import { useMemo } from "react";
import type { WallboardView } from "@/lib/features/wallboard/views";
import { timeText } from "@/lib/model/names";
import { markOf, type Mark } from "@/lib/view/marks";
import { STALE_HEADLINE } from "@/lib/features/wallboard/wallboard";
import { ClockContext, useNow } from "@/components/data/clock";
import { StateMark } from "@/components/marks/state-mark";
import { clockText } from "./cause-card";
import { CausePages } from "./cause-pages";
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

const CONNECTING = { tone: "unknown", title: "Connecting" } as const;

/** The seconds show that the screen itself has not frozen. */
function Clock() {
  return clockText(useNow());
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
  const isStale = source?.state === "stale";
  const detail = source?.since === undefined ? undefined : `Last seen at ${clockText(source.since)}`;
  const headline = isStale ? { ...STALE_HEADLINE, detail } : (view?.verdict ?? CONNECTING);

  return (
    <ClockContext value={clock}>
      <main
        data-wallboard
        className="flex min-h-dvh flex-col leading-snug sm:h-dvh sm:cursor-none sm:overflow-hidden sm:select-none"
      >
        {source?.warning && <StaleBand source={source} />}
        <div data-stale={isStale} className="flex min-h-0 flex-1 flex-col gap-[0.7rem] p-[0.9rem] sm:px-[1.4rem]">
          {view && source && <Masthead title={view.title} source={source} now={view.now} />}
          {view && view.causes.length > 0 ? (
            <>
              <HeadlineBand headline={headline} />
              <CausePages causes={view.causes} tiles={view.tiles} counts={view.counts} />
            </>
          ) : (
            <HeadlineScreen headline={headline} counts={view?.counts} />
          )}
        </div>
      </main>
    </ClockContext>
  );
}
