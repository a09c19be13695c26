import type { CSSProperties } from "react";
import type { Milestone } from "@/lib/features/history/chart";
import type { Period } from "@/lib/features/history/model";
import { clamp } from "@/lib/present/layout/clamp";
import { WAVE_MARKS } from "@/lib/view/marks";
import type { WaveState } from "@/lib/model/report";
import { StateIcon } from "@/components/marks/state-mark";

export const shareOf = ({ from, to }: Period, time: number) => clamp((time - from) / (to - from), 0, 1);

export const leftOf = (chart: Period, time: number) => `${shareOf(chart, time) * 100}%`;

export function spanOf(chart: Period, { from, to }: Period): CSSProperties {
  return { left: leftOf(chart, from), right: `${100 - shareOf(chart, to) * 100}%` };
}

export const GAP_PATTERN = "bg-[repeating-linear-gradient(135deg,var(--line-strong)_0_1px,var(--sunken)_1px_6px)]";

/** Each state has a pattern or a thickness besides its colour. */
const BARS: Partial<Record<WaveState, string>> = {
  waiting: "h-3 border border-tone/70 bg-tone/25",
  "passed-not-ready":
    "h-3 border border-glow bg-[repeating-linear-gradient(135deg,var(--glow)_0_3px,var(--wash)_3px_7px)]",
  "ran-ahead": "h-3 bg-tone",
  failed: "h-3 border border-tone bg-[repeating-linear-gradient(90deg,var(--tone)_0_2px,var(--wash)_2px_5px)]",
  done: "h-0.5 bg-tone/45",
  unknown: "h-3 border border-dashed border-tone",
};

export function Bar({ state, className, style }: { state: WaveState; className: string; style?: CSSProperties }) {
  const { tone } = WAVE_MARKS[state];
  return <span data-tone={tone} style={style} className={`min-w-1 rounded-[3px] ${BARS[state]} ${className}`} />;
}

export const MILESTONE_NAMES: Record<Milestone, string> = {
  applied: "Applied",
  passed: "Passed",
  ready: "Really ready",
};

/** `passed` stands above the bar, so that it shows where it falls together with `ready`. */
export function MilestoneMark({ milestone }: { milestone: Milestone }) {
  if (milestone === "applied") return <span className="block h-4 w-0.5 rounded-full bg-ink" />;
  if (milestone === "passed")
    return <span className="block h-1.5 w-2 bg-ink [clip-path:polygon(0_0,100%_0,50%_100%)]" />;
  return (
    <span className="grid size-3.5 place-items-center rounded-full bg-(--ok) ring-2 ring-surface">
      <StateIcon mark={WAVE_MARKS.done} className="text-[9px] text-surface!" />
    </span>
  );
}
