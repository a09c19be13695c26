import type { ReactNode } from "react";
import type { LeaksView, TimelineView } from "@/lib/features/history/views";
import { timeText } from "@/lib/model/names";
import type { SyncRecord } from "@/lib/features/history/model";
import { syncMark, tellingMoment } from "@/lib/features/history/outcome";
import { waveTimes } from "@/lib/features/history/statistics";
import { lengthText } from "@/lib/features/history/words";
import type { Tone } from "@/lib/view/marks";
import { unitName } from "@/lib/view/words";
import { countOf, durationText } from "@/lib/model/message";
import { PageLink } from "@/components/controls/page-link";
import { Paged } from "@/components/controls/paged";
import { StateIcon } from "@/components/marks/state-mark";
import { Tooltip } from "@/components/widgets/tooltip";
import { useHistory } from "./use-replay";

const ROW = "block rounded-lg px-2.5 py-1.5 -outline-offset-2";
const LINK = `${ROW} hover:bg-canvas aria-[current]:bg-sunken`;

interface ListProps<Item> {
  title: string;
  items: Item[] | undefined;
  /** How many show at first. */
  size: number;
  empty: string;
  children: (item: Item) => ReactNode;
}

function List<Item>({ title, items, size, empty, children }: ListProps<Item>) {
  return (
    <section aria-label={title}>
      <h2 className="eyebrow px-2.5 pb-1">{title}</h2>
      {items?.length === 0 && <p className="px-2.5 text-xs text-muted">{empty}</p>}
      <Paged items={items ?? []} size={size}>
        {(shown) => <ul>{shown.map(children)}</ul>}
      </Paged>
    </section>
  );
}

function Meter({ share, tone }: { share: number; tone: Tone }) {
  return (
    <span aria-hidden data-tone={tone} className="mt-1 block h-1 rounded-full bg-line">
      <span style={{ width: `${share * 100}%` }} className="block h-1 min-w-1 rounded-full bg-glow" />
    </span>
  );
}

function Pair({ name, figure }: { name: string; figure: ReactNode }) {
  return (
    <span className="flex items-baseline justify-between gap-2">
      <span className="min-w-0 font-medium wrap-anywhere">{name}</span>
      <span className="shrink-0 text-xs text-muted tabular-nums">{figure}</span>
    </span>
  );
}

export function LeakingGates() {
  const gates = useHistory<LeaksView>("leaks").data?.gates;
  return (
    <List title="Gates that leak most often" items={gates} size={4} empty="No gate has been seen to leak.">
      {({ unit, after, cause, leaks, syncs, lastAt }) => (
        <li key={`${unit} ${after ?? cause?.name}`}>
          <Tooltip text={unit}>
            <PageLink page="/timeline" parameters={{ unit, at: String(lastAt) }} className={LINK}>
              <Pair name={unitName(unit)} figure={`${leaks} of ${countOf(syncs, "sync")}`} />
              <span className="block text-xs wrap-anywhere text-muted">
                {[after && `after ${after}`, cause && `ahead of ${cause.name}`].filter(Boolean).join(", ")}
              </span>
              <Meter share={leaks / syncs} tone="warn" />
            </PageLink>
          </Tooltip>
        </li>
      )}
    </List>
  );
}

export function SlowestWaves({ unit }: { unit: string }) {
  const { data } = useHistory<TimelineView>("timeline", unit);
  const times = data && waveTimes(data.syncs, data.gaps, data.now);
  const longest = Math.max(1, times?.[0]?.medianMs ?? 0);
  const empty = "No wave of this unit has yet been seen to take time and become ready.";
  return (
    <List title="Which wave takes the time" items={times} size={4} empty={empty}>
      {({ id, label, medianMs, longestMs, syncs }) => (
        <li key={id} className={ROW}>
          <Pair name={label} figure={lengthText(medianMs)} />
          {syncs > 1 && (
            <span className="block text-xs text-muted">
              median of {syncs}, at most {lengthText(longestMs)}
            </span>
          )}
          <Meter share={medianMs / longest} tone="busy" />
        </li>
      )}
    </List>
  );
}

export function RecentSyncs({ syncs, now, current }: { syncs: SyncRecord[]; now: number; current?: SyncRecord }) {
  return (
    <List title="Recent syncs" items={syncs} size={12} empty="No sync has been seen yet.">
      {(sync) => (
        <li key={`${sync.unit} ${sync.from}`}>
          <Tooltip text={`${sync.unit}, ${timeText(sync.startedAt ?? sync.from)}`}>
            <PageLink
              page="/timeline"
              parameters={{ unit: sync.unit, at: sync.to === undefined ? undefined : String(tellingMoment(sync)) }}
              aria-current={(sync.unit === current?.unit && sync.from === current.from) || undefined}

              className={`${LINK} flex gap-2.5`}
            >
              <StateIcon mark={syncMark(sync)} className="mt-1" />
              <span className="min-w-0 flex-1">
                <Pair name={unitName(sync.unit)} figure={`${durationText(now - (sync.startedAt ?? sync.from))} ago`} />
                <span className="block text-xs wrap-anywhere text-muted">{syncMark(sync).word}</span>
              </span>
            </PageLink>
          </Tooltip>
        </li>
      )}
    </List>
  );
}
