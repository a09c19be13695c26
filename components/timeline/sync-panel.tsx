import { timeText } from "@/lib/model/names";
import { nextChange } from "@/lib/features/history/axis";
import type { SyncRecord } from "@/lib/features/history/model";
import { syncMark, tellingMoment } from "@/lib/features/history/outcome";
import { shortHashes } from "@/lib/view/words";
import { Icon } from "@/components/widgets/icon";
import { changeAddress } from "@/components/data/use-address";
import { ChartLegend } from "./chart-legend";
import { ReplayChart } from "./replay-chart";
import { SyncSummary } from "./sync-summary";
import type { Replaying } from "./use-replay";

/** Short enough for a phone: "03-31 18:00:05 UTC · 4f2a9c1 · ready". */
function syncName(sync: SyncRecord): string {
  const time = timeText(sync.startedAt ?? sync.from).slice("2000-".length);
  const revision = sync.revision && shortHashes(sync.revision).replace(/\S*sha\d+:/g, "");
  return [time, revision, syncMark(sync).word].filter(Boolean).join(" · ");
}

function SyncPicker({ syncs, sync }: { syncs: SyncRecord[]; sync: SyncRecord }) {
  function choose(index: number) {
    const chosen = syncs[index];
    if (chosen) changeAddress({ at: String(tellingMoment(chosen)), attempt: undefined });
  }
  return (
    <select
      aria-label="Sync"
      value={syncs.indexOf(sync)}
      onChange={({ target }) => choose(Number(target.value))}
      className="field max-w-full text-xs"
    >
      {syncs.map((each, index) => (
        <option key={each.from} value={index}>
          {syncName(each)}
        </option>
      ))}
    </select>
  );
}

function AttemptPicker({ sync: { attempts }, attempt }: { sync: SyncRecord; attempt: number | undefined }) {
  function choose(value: string) {
    const chosen = attempts.find(({ number }) => String(number) === value);
    changeAddress(chosen ? { attempt: value, at: String(chosen.at) } : { attempt: undefined });
  }
  return (
    <select
      aria-label="Attempt"
      value={attempt ?? ""}
      onChange={({ target }) => choose(target.value)}
      className="field text-xs"
    >
      <option value="">All {attempts.length} attempts</option>
      {attempts.map(({ number }) => (
        <option key={number} value={number}>
          Attempt {number}
        </option>
      ))}
    </select>
  );
}

function Steps({ replay: { chart, at = chart.to, seek } }: { replay: Replaying }) {
  if (!seek) return <p className="text-xs text-muted">Too old to replay: only its chart is kept.</p>;
  return (
    <div className="flex shrink-0 gap-1">
      {([-1, 1] as const).map((direction) => (
        <button
          key={direction}
          type="button"
          onClick={() => seek(nextChange(chart, at, direction))}
          className="button max-md:w-8 max-md:px-0"
        >
          {direction < 0 && <Icon name="next" className="rotate-180" />}
          <span className="max-md:sr-only">{direction < 0 ? "Previous change" : "Next change"}</span>
          {direction > 0 && <Icon name="next" />}
        </button>
      ))}
    </div>
  );
}

/** The means to choose another sync, or one attempt. */
export function SyncPickers({ replay: { sync, timeline, attempt } }: { replay: Replaying }) {
  return (
    sync && (
      <>
        <SyncPicker syncs={timeline.syncs} sync={sync} />
        {sync.attempts.length > 1 && <AttemptPicker sync={sync} attempt={attempt} />}
      </>
    )
  );
}

/** One sync in full. */
export function SyncPanel({ replay }: { replay: Replaying }) {
  const { sync, chart } = replay;
  return (
    <section aria-label="Timeline" className="panel flex flex-col gap-1.5 px-3 py-2.5 lg:px-4">
      <div className="flex items-start justify-between gap-4">
        <div className="min-w-0 text-sm leading-snug font-semibold tracking-tight lg:text-[15px]">
          <SyncSummary replay={replay} />
        </div>
        {sync && <Steps replay={replay} />}
      </div>
      <ReplayChart replay={replay} />
      {sync && <ChartLegend chart={chart} />}
    </section>
  );
}
